-- Writes blocks that the client has read and changed, if the shard's first bytes are still ARGV[4].
-- Every change of a shard changes those. ARGV[5] is the number of new keys, and ARGV[6] has each
-- block's offset and bytes.
if header ~= ARGV[4] then
  return finish(false, 0)
end
local data, at = ARGV[6], 1
local size = #data
while at <= size do
  local offset, block
  offset, block, at = unpackBytes('Bc0c32', data, at)
  call('SETRANGE', key, offset, block)
end
tally = tally + ARGV[5]
return finish(true, 0)
