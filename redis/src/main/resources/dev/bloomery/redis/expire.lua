-- Sets the deadline to ARGV[3], or removes it if that is 0.
if ARGV[3] == '0' then
  call('PERSIST', key)
else
  call('PEXPIREAT', key, ARGV[3])
end
return '1'
