-- Gives a new shard its stage's id, ARGV[1], if it still starts with ARGV[3].
if redis.call('GETRANGE', KEYS[1], '0', '7') == ARGV[3] then
  redis.call('SETRANGE', KEYS[1], '0', ARGV[1])
end
return '1'
