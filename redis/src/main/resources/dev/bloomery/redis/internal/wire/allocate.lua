-- Makes a shard of ARGV[2] bytes that starts with ARGV[1], with deadline ARGV[3] unless that is 0.
-- Answers with the first eight bytes of the shard that is there now.
local key = KEYS[1]
local start = redis.call('GETRANGE', key, '0', '7')
if start ~= '' then
  return start
end
-- The last byte comes first, since Redis gives a string that grows room to spare.
redis.call('SETRANGE', key, ARGV[2] - 1, '\0')
redis.call('SETRANGE', key, '0', ARGV[1])
if ARGV[3] ~= '0' then
  -- Trying this before the first write would lift the server's memory limit for the script.
  local outcome = redis.pcall('PEXPIREAT', key, ARGV[3])
  if type(outcome) == 'table' then
    redis.call('UNLINK', key)
    return outcome
  end
end
return ARGV[1]
