case "a template loops, and trims its tags' lines" {
  function = "render"
  step {
    arguments = ["<% @ports.each do |port| -%>\nlisten <%= port %>;\n<% end -%>\n", { ports = [80, 443] }]
    expect    = "listen 80;\nlisten 443;\n"
  }
}

case "Ruby's standard library is at hand" {
  function = "render"
  step {
    arguments = ["<% require 'shellwords' %><%= @words.shelljoin %> <%= ERB::Util.h(@title.upcase) %>", { words = ["a b", "c"], title = "é & ü" }]
    expect    = "a\\ b c É &amp; Ü"
  }
}

case "what a template prints is not in its text" {
  function = "render"
  step {
    arguments = ["<% puts 'noise' %>text", {}]
    expect    = "text"
  }
}

case "a fault is refused" {
  function = "render"
  step {
    arguments = ["first\n<%= @absent.fetch(0) %>", {}]
    error     = "The template failed on line 2"
  }
  step {
    arguments = ["<% def again = again %><%= again %>", {}]
    error     = "stack level too deep"
  }
  step {
    arguments = ["<% if true %>", {}]
    error     = "The template is not valid Ruby"
  }
  step {
    arguments = ["", { "my-port" = 80 }]
    error     = "cannot name a variable"
  }
  step {
    arguments = ["", [80]]
    error     = "must be an object"
  }
}
