-- Goes before each script that works on a shard, and answers '' if the shard is lost.
-- ARGV[1] is the generation's id, and ARGV[2] the shard's length.
local call, key = redis.call, KEYS[1]
local head = call('GETRANGE', key, '0', '15')
if string.sub(head, 1, 8) ~= ARGV[1] or call('STRLEN', key) ~= tonumber(ARGV[2]) then
  return ''
end
local mark, cursor = struct.unpack('<II', head, 9)

