-- Counts the set bits that follow the head and the log.
return tostring(call('BITCOUNT', key, 64 + 48 * 1024, -1))
