-- Sets the rollback flag to ARGV[3]. That counts as a change, so that its own loss is noticed.
local count = unpackBytes('<I', header, 21)
call('SETRANGE', key, '16', pack('<II', tonumber(ARGV[3]), (count + 1) % 2^32))
return '1'
