-- Appends ARGV[1] to a list that is emptied at ARGV[2] bytes and expires ARGV[3] milliseconds after
-- its last entry, and answers with the time. The list starts with the time up to which entries may
-- have been dropped.
local call, key, lifetime = redis.call, KEYS[1], tonumber(ARGV[3])
local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local length = call('STRLEN', key)
if length == 0 or length >= tonumber(ARGV[2]) then
  call('SET', key, struct.pack('<d', length == 0 and now - lifetime or now))
  length = 8
end
call('SETRANGE', key, length, ARGV[1])
call('PEXPIREAT', key, string.format('%.0f', now + lifetime))
return string.format('%.0f', now)
