-- Answers with a Redisson filter's size, its bits per key, and the milliseconds until it expires.
local size, probes = unpack(redis.call('HMGET', KEYS[1], 'size', 'hashIterations'))
if not size or not probes then
  return ''
end
return size .. ' ' .. probes .. ' ' .. string.format('%.0f', redis.call('PTTL', KEYS[1]))
