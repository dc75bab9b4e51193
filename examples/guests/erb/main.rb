# Renders the ERB templates that Chef and Puppet use, so that none needs rewriting for `templatefile`.
# A plain guest, in Ruby; build.js joins it to the interpreter.

require "erb"
require "json"

SCHEMA = {
  name: "erb",
  version: "0.1.0",
  functions: {
    render: {
      summary: "Renders an ERB template. `<%-` and `-%>` trim the space around a tag.",
      parameters: [
        { name: "template", type: "string", examples: ["Hello, <%= @name %>!", "<%= 6 * 7 %>"] },
        {
          name: "variables",
          type: "dynamic",
          description: "An object. The template sees its attribute `port` as `@port`.",
          examples: [{ name: "world" }, {}]
        }
      ],
      returns: "string"
    }
  }
}.freeze

# Its binding has no local variables, so a template sees only what it is given.
class Scope
  def empty_binding = binding
end

def refuse(argument, summary, detail = "") = { error: { summary:, detail:, path: [argument] } }

def render(template, variables)
  return refuse(1, "The variables must be an object") unless variables.is_a?(Hash)

  bad = variables.keys.grep_v(/\A[a-z_]\w*\z/i).first
  return refuse(1, "#{bad.inspect} cannot name a variable in Ruby") if bad

  scope = Scope.new
  variables.each { |name, value| scope.instance_variable_set("@#{name}", value) }
  text = ERB.new(template, trim_mode: "-").result(scope.empty_binding).force_encoding("UTF-8")
  text.valid_encoding? ? { value: text } : refuse(0, "The template's output is not UTF-8")
rescue SyntaxError => error
  refuse(0, "The template is not valid Ruby", error.message.scrub)
rescue StandardError, ScriptError, SystemStackError, SystemExit => error
  line = error.backtrace.join("\n")[/^\(erb\):(\d+)/, 1]
  refuse(0, "The template failed#{" on line #{line}" if line}", error.message.scrub)
end

# What a template prints goes to the log, since stdout is for the answer.
$stdout = $stderr
request = JSON.parse($stdin.read)
STDOUT.puts JSON.generate(request["call"] == "describe" ? SCHEMA : render(*request["arguments"]))
