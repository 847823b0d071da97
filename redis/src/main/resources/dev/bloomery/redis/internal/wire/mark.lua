-- Raises the mark to ARGV[3].
if tonumber(ARGV[3]) > mark then
  call('SETRANGE', key, '8', pack('<I', tonumber(ARGV[3])))
end
return '1'
