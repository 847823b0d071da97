-- Puts keys in a slice of a window, and answers yes for those that no live slice held. ARGV[4] holds
-- the number of keys, the slices in a window, the ticks in a slice, the slice (-1 to go by the
-- clock), and the last slice that the shard's horizon allows for.
-- A cell is the number of the newest slice that touched it, then that slice's block and the blocks
-- of the slices before. Touching a cell shifts dead slices out, so the window never has to turn.
local keys, slices, ticks, slice, lastSlice = unpackBytes('<HBddd', ARGV[4])
local LANES = '<iiiiiiii'
if slice < 0 then
  -- If the clock goes back, nothing ages until it has caught up.
  slice = math.max(tally, math.floor(now / 1000 / ticks))
  if slice > lastSlice then
    return finish(false, keys)
  end
  tally = slice
end

local function covers(cell, slot)
  local lanes = {unpackBytes(LANES, cell.bytes, 9 + 32 * slot)}
  for lane = 1, 8 do
    local mask = cell[lane + 2]
    if mask ~= 0 and band(lanes[lane], mask) ~= mask then
      return false
    end
  end
  return true
end

local function advance(cell)
  cell.newest = unpackBytes('<d', cell.bytes)
  if cell.newest < slice then
    local shift = 32 * math.min(slice - cell.newest, slices + 1)
    cell.bytes = pack('<d', slice) .. string.rep('\0', shift) .. sub(cell.bytes, 9, -1 - shift)
    cell.newest = slice
  end
end

local function isHeldBy(cells, candidate)
  for _, cell in ipairs(cells) do
    local slot = cell.newest - candidate
    if slot < 0 or slot > slices or not covers(cell, slot) then
      return false
    end
  end
  return true
end

-- In a counted window, a slow add may find that later ones have passed it.
local function put(cell)
  local slot = cell.newest - slice
  if slot > slices or covers(cell, slot) then
    return false
  end
  local from = 9 + 32 * slot
  local lanes = {unpackBytes(LANES, cell.bytes, from)}
  for lane = 1, 8 do
    lanes[lane] = bor(lanes[lane], cell[lane + 2])
  end
  call('SETRANGE', key, cell[1],
    sub(cell.bytes, 1, from - 1) .. pack(LANES, unpack(lanes, 1, 8)) .. sub(cell.bytes, from + 32))
  return true
end

local changed = false
for index = 0, keys - 1 do
  local cells, held = readKey(), false
  for _, cell in ipairs(cells) do
    advance(cell)
  end
  for candidate = cells[1].newest, cells[1].newest - slices, -1 do
    held = held or isHeldBy(cells, candidate)
  end
  for _, cell in ipairs(cells) do
    changed = put(cell) or changed
  end
  if not held then
    answerYes(index)
  end
end
return finish(changed, 0)
