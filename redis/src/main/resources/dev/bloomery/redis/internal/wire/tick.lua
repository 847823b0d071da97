-- Moves a counted window's clock on by ARGV[4] adds, but not past the end of its slice, which is
-- ARGV[5] adds long. Answers with the time before and the number of adds that it counted.
local before = tally
local counted = math.min(tonumber(ARGV[4]), ARGV[5] - before % ARGV[5])
tally = before + counted
return reply(CHANGED, pack('<dddd', before, counted, 0, 0))
