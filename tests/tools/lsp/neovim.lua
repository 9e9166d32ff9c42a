-- A session in Neovim, with the set-up of docs/editors.md. It writes what it saw to `seen`, one line for each step.
local seen = {}

local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'no ' .. what)
end

local function put_cursor(word)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(word) ~= 0, word)
end

local function ask(method, params)
  local _, reply = next(assert(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, params, 60000)))
  return assert(reply.result, method)
end

local function here()
  return vim.lsp.util.make_position_params(0, 'utf-16')
end

local function session()
  dofile('setup.lua')
  vim.cmd('filetype on')
  vim.cmd('edit ' .. vim.fn.fnameescape('é #1/main.cee'))
  await('diagnostic', function() return #vim.diagnostic.get(0) ~= 0 end)
  local problem = vim.diagnostic.get(0)[1]
  table.insert(seen, problem.code .. ' ' .. vim.fn.getline(problem.lnum + 1):sub(problem.col + 1, problem.end_col))

  put_cursor([[bump(\zscounter]])
  local actions = ask('codeAction', { textDocument = here().textDocument, context = { diagnostics = {} },
                                      range = { start = here().position, ['end'] = here().position } })
  vim.lsp.util.apply_workspace_edit(actions[1].edit, 'utf-16')
  await('clean file', function() return #vim.diagnostic.get(0) == 0 end)

  put_cursor('bump')
  table.insert(seen, (ask('hover', here()).contents.value:gsub('\n+', ' ')))
  local target = ask('definition', here())
  table.insert(seen, vim.fn.fnamemodify(vim.uri_to_fname(target.uri), ':.') .. ':' .. target.range.start.line)

  vim.fn.append(2, 'counter.')
  vim.fn.cursor(3, 8)
  local params = here()
  params.position.character = 8
  table.insert(seen, ask('completion', params)[1].label)
  vim.cmd('3delete')

  local edits = ask('formatting', vim.lsp.util.make_formatting_params())
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), 'utf-16')
  vim.cmd('write')
end

local is_done, reason = pcall(session)
vim.fn.writefile(is_done and seen or { reason }, 'seen')
vim.cmd('qall!')
