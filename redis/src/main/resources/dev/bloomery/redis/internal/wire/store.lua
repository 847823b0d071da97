-- Stores manifest ARGV[2] with deadline ARGV[3], if the present one starts with ARGV[1] or that is
-- '*'. An empty string stands for no manifest. Answers '' if there is another.
local key, expected, manifest, deadline = KEYS[1], ARGV[1], ARGV[2], ARGV[3]
local stamp = redis.call('GETRANGE', key, '0', '15')
if stamp == string.sub(manifest, 1, 16) then
  return '1' -- This call has run before.
elseif stamp ~= expected and expected ~= '*' then
  return ''
end

-- A server that is out of memory refuses SET as a script's first write. Deleting a filter starts
-- here and has to work then, so the deadline is written first.
if manifest == '' then
  redis.call('UNLINK', key)
elseif deadline == '0' then
  redis.call('PERSIST', key)
  redis.call('SET', key, manifest)
else
  redis.call('PEXPIREAT', key, deadline)
  redis.call('SET', key, manifest, 'PXAT', deadline)
end
return '1'
