-- Counts the set bits from byte ARGV[3] on.
return tostring(call('BITCOUNT', key, ARGV[3], -1))
