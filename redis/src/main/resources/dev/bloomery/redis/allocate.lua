-- Makes a shard of ARGV[2] bytes for generation ARGV[1], with deadline ARGV[3] unless that is 0.
if redis.call('EXISTS', KEYS[1]) == 0 then
  -- The last byte comes first, since Redis gives a string that grows room to spare.
  redis.call('SETRANGE', KEYS[1], ARGV[2] - 1, '\0')
  redis.call('SETRANGE', KEYS[1], '0', ARGV[1])
  if ARGV[3] ~= '0' then
    redis.call('PEXPIREAT', KEYS[1], ARGV[3])
  end
end
return '1'
