-- Raises the horizon to ARGV[4]. The shard then expires at that or at the deadline, ARGV[3],
-- whichever comes first. For both, 0 means never.
if tonumber(ARGV[4]) > horizon then
  horizon = tonumber(ARGV[4])
  call('SETRANGE', key, '48', pack('<d', horizon))
end
local deadline = tonumber(ARGV[3])
if deadline == 0 or (horizon > 0 and horizon < deadline) then
  deadline = horizon
end
if deadline == 0 then
  call('PERSIST', key)
else
  call('PEXPIREAT', key, string.format('%.0f', deadline))
end
return '1'
