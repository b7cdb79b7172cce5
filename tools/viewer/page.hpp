// A page of HTML that can replay games, and needs no other file. The script beside this file is its viewer.
#pragma once

#include <string>
#include <string_view>

namespace hayago {

struct Page {
  std::string_view title;  // Plain text.
  std::string_view style;  // Follows the viewer's.
  std::string_view body;
  std::string_view script;  // Follows the viewer's, and runs once the body is there.
};

std::string write_page(const Page& page);

// Makes any text safe between tags and in quoted attributes.
std::string escape_html(std::string_view text);

// An element that holds JSON for the page's script, and that no text in the JSON can end.
std::string json_element(std::string_view id, std::string_view json);

}  // namespace hayago
