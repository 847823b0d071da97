-- Goes before each script that works on a shard, and answers '' if the shard is lost.
-- ARGV[1] is the stage's id, and ARGV[2] the shard's length.
local call, key = redis.call, KEYS[1]
local pack, unpackBytes, sub = struct.pack, struct.unpack, string.sub
local header = call('GETRANGE', key, '0', '71')
if sub(header, 1, 8) ~= ARGV[1] or call('STRLEN', key) ~= tonumber(ARGV[2]) then
  return ''
end
local mark, cursor = unpackBytes('<II', header, 9)
local horizon, tally = unpackBytes('<dd', header, 49)

