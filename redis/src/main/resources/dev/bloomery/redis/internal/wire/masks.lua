-- Goes before each script that takes keys as masks. In ARGV[5], a key is its number of cells, and a
-- cell is its first and last byte and a mask for each of its eight lanes.
local band, bor, bxor = bit.band, bit.bor, bit.bxor
local data, at = ARGV[5], 1

-- Returns the next key's cells: the masks at 3 to 10, and the stored bytes.
local function readKey()
  local cells = {}
  local count = string.byte(data, at)
  at = at + 1
  for i = 1, count do
    local cell = {unpackBytes('<Bc0Bc0iiiiiiii', data, at)}
    at = cell[11]
    cell.bytes = call('GETRANGE', key, cell[1], cell[2])
    cells[i] = cell
  end
  return cells
end

