#include "tools/viewer/page.hpp"

#include "engine/base/encoding.hpp"

namespace hayago {

extern const char kViewerStyle[];
extern const char kViewerScript[];

std::string write_page(const Page& page) {
  std::string html = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>)";
  html.append(escape_html(page.title)).append("</title>\n<style>\n").append(kViewerStyle).append(page.style);
  html.append("</style></head><body>\n").append(page.body);
  return html.append("<script>\n").append(kViewerScript).append(page.script) + "</script></body></html>\n";
}

std::string escape_html(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': html += "&amp;"; break;
      case '<': html += "&lt;"; break;
      case '>': html += "&gt;"; break;
      case '"': html += "&quot;"; break;
      case '\'': html += "&#39;"; break;
      default: html += letter;
    }
  }
  return html;
}

std::string json_element(std::string_view id, std::string_view json) {
  std::string html = R"(<script type="application/json" id=")" + escape_html(id) + "\">";
  for (const char& letter : json) html += letter == '<' ? "\\u003c" : std::string_view(&letter, 1);
  return html + "</script>\n";
}

}  // namespace hayago
