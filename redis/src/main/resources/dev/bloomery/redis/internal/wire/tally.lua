-- Raises the tally to ARGV[3].
if tonumber(ARGV[3]) > tally then
  call('SETRANGE', key, '56', pack('<d', tonumber(ARGV[3])))
end
return '1'
