-- Reads INI text, for which Terraform has no decoder. A plain guest, in Lua; main.go starts it.

local schema = {
  name = "ini",
  version = "0.1.0",
  data_sources = {
    ini_document = {
      description = "The sections of an INI text. A line that starts with `;` or `#` is a comment.",
      attributes = {
        content = {
          type = "string",
          required = true,
          description = "The text.",
          examples = { "debug = true\n[db]\nport = 5432\n", "; nothing\n[empty]" },
        },
        sections = {
          type = { "map", { "map", "string" } },
          computed = true,
          description = 'The values by section and key. Those before any section are under `""`.',
        },
      },
    },
  },
}

---@param text string
---@return string
local function trim(text)
  return text:match("^%s*(.-)%s*$")
end

-- It gives the line's number and never its text, which may be a secret.
---@param number integer
---@param problem string
---@return table
local function refuse(number, problem)
  return { error = { summary = ("Line %d %s"):format(number, problem), path = { "content" } } }
end

---@param content string
---@return table
local function decode(content)
  local sections, section, number = {}, "", 0
  for untrimmed in (content .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    local line = trim(untrimmed)
    local header = line:match("^%[(.-)%]$")
    if header then
      section = trim(header)
      sections[section] = sections[section] or {}
    elseif line:find("^[^;#]") then
      local key, value = line:match("^([^=]-)%s*=%s*(.-)$")
      if not key or key == "" then
        return refuse(number, "is neither [section] nor key = value")
      end
      sections[section] = sections[section] or {}
      if sections[section][key] then
        return refuse(number, "repeats a key of its section")
      end
      sections[section][key] = value:match('^"(.-)"$') or value
    end
  end
  return { value = { sections = sections } }
end

if request.call == "describe" then
  return schema
end
return decode(request.arguments.content)
