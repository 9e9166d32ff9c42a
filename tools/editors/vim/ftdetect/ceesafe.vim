autocmd BufRead,BufNewFile *.cee setfiletype ceesafe
