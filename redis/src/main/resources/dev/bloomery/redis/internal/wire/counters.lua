-- Adds a copy of each key and answers yes if it looked absent, or removes one and answers yes if it
-- looked present. ARGV[4] holds the number of keys and whether to remove. A cell is four groups of
-- four words, where word p of a group has bit p of 64 counters. Counters stick at 15.
local keys, removing = unpackBytes('<HB', ARGV[4])
local PLANES = '<' .. string.rep('i', 32)
local LOWEST = {1, 2, 9, 10, 17, 18, 25, 26}
-- A borrow passes the bits that stop a carry.
local flip = -removing

local function hasZero(cell)
  local v = cell.planes
  for lane = 1, 8 do
    local i, mask = LOWEST[lane], cell[lane + 2]
    if mask ~= 0 and band(mask, bor(v[i], v[i + 2], v[i + 4], v[i + 6])) ~= mask then
      return true
    end
  end
  return false
end

local function step(cell)
  local v = cell.planes
  for lane = 1, 8 do
    local i, carry = LOWEST[lane], cell[lane + 2]
    if carry ~= 0 then
      carry = bxor(carry, band(carry, v[i], v[i + 2], v[i + 4], v[i + 6]))
    end
    while carry ~= 0 and i <= LOWEST[lane] + 6 do
      v[i], carry = bxor(v[i], carry), band(carry, bxor(v[i], flip))
      i = i + 2
    end
  end
  call('SETRANGE', key, cell[1], pack(PLANES, unpack(v, 1, 32)))
end

for index = 0, keys - 1 do
  local cells, absent = readKey(), false
  for _, cell in ipairs(cells) do
    cell.planes = {unpackBytes(PLANES, cell.bytes)}
    absent = absent or hasZero(cell)
  end
  if removing == 0 or not absent then
    for _, cell in ipairs(cells) do
      step(cell)
    end
  end
  if absent == (removing == 0) then
    answerYes(index)
  end
end
-- A removal that found nothing is logged too, or its resend could take a copy added in between.
return finish(true, 0)
