-- Uses the open buffer as a reader would, and writes what Neovim showed as JSON. Columns are bytes.

local function wait(what, look)
  local found
  local function has_come()
    found = look()
    return found ~= nil
  end
  assert(vim.wait(60000, has_come, 20), 'waited in vain for ' .. what)
  return found
end

local function lines(buffer)
  return vim.api.nvim_buf_get_lines(buffer, 0, -1, true)
end

local function ticks(count)
  return wait(count .. ' inlay hints', function()
    local shown = vim.tbl_map(function(one)
      local hint = one.inlay_hint
      return { hint.position.line, hint.position.character, hint.label }
    end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
    return #shown == count and shown or nil
  end)
end

local function session()
  local seen = {}
  local slip = wait('a diagnostic', function()
    return vim.diagnostic.get(0)[1]
  end)
  seen.diagnostics = vim.tbl_map(function(one)
    local severity = vim.diagnostic.severity[one.severity]
    return { severity, one.code, one.lnum, one.col, one.end_lnum, one.end_col }
  end, vim.diagnostic.get(0))
  seen.ticks = ticks(1)

  vim.api.nvim_win_set_cursor(0, { slip.lnum + 1, slip.col })
  vim.lsp.buf.hover()
  local window = wait('a hover', function()
    return vim.b.lsp_floating_preview
  end)
  seen.hover = table.concat(lines(vim.api.nvim_win_get_buf(window)), '\n')

  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, 'Write')
    end,
  })
  wait('the diagnostic to go', function()
    return #vim.diagnostic.get(0) == 0 or nil
  end)
  seen.mended, seen.mended_ticks = lines(0), ticks(2)
  return seen
end

local ok, seen = pcall(session)
local output = ok and io.stdout or io.stderr
output:write(ok and vim.json.encode(seen) or tostring(seen))
vim.cmd(ok and 'qall!' or 'cquit')
