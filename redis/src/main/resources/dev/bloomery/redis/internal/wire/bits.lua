-- Counts the set bits of a whole string.
return tostring(redis.call('BITCOUNT', KEYS[1]))
