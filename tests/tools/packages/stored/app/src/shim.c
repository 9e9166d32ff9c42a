int stored_shim;
