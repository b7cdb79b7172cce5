#include "tools/review/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/base/files.hpp"
#include "engine/base/read_file.hpp"
#include "engine/base/words.hpp"
#include "engine/go/sgf/sgf.hpp"
#include "tools/review/annotation.hpp"

namespace hayago::review {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSgfSuffix = ".review.sgf";

bool has_sgf_extension(const fs::path& file) { return squashed(file.extension().string()) == "sgf"; }

// Hidden files are not the user's games: macOS leaves a ._game.sgf beside each that it copies.
void add_records(const fs::path& folder, std::vector<fs::path>& files, std::vector<std::string>& faults) {
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path& file = entry.path();
    if (std::error_code unreachable; entry.is_directory(unreachable)) {
      if (!entry.is_symlink()) add_records(file, files, faults);
    } else if (has_sgf_extension(file) && !is_review(file) && !file.filename().string().starts_with('.') &&
               entry.is_regular_file(unreachable)) {
      files.push_back(file);
    }
  }
  if (error) faults.push_back(fmt::format("cannot read {}: {}", folder.string(), error.message()));
}

std::vector<fs::path> records_in(const fs::path& folder, std::vector<std::string>& faults) {
  std::vector<fs::path> files;
  add_records(folder, files, faults);
  if (files.empty()) faults.push_back(fmt::format("{} holds no .sgf file to review", folder.string()));
  std::ranges::sort(files);
  return files;
}

match::Journal lock_progress(const fs::path& file) {
  try {
    return match::Journal(file);
  } catch (const std::system_error&) {
    throw;
  } catch (const std::runtime_error&) {
    throw Refusal("another review of it is running");
  }
}

}  // namespace

std::vector<Input> find_inputs(const Arguments& operands, const fs::path& out,
                               std::vector<std::string>& faults) {
  std::vector<Input> inputs;
  const auto add = [&](const fs::path& file, const fs::path& place_in_out) {
    fs::path stem = out.empty() ? file : out / place_in_out;
    inputs.push_back({file, has_sgf_extension(stem) ? stem.replace_extension() : stem});
  };
  for (const fs::path operand : operands) {
    if (std::error_code unreachable; !fs::is_directory(operand, unreachable)) {
      add(operand, operand.filename());
    } else {
      for (const fs::path& file : records_in(operand, faults)) add(file, file.lexically_relative(operand));
    }
  }
  return inputs;
}

bool is_review(const fs::path& file) { return file.string().ends_with(kSgfSuffix); }

Outputs::Outputs(const std::string& stem)
    : sgf(stem + std::string(kSgfSuffix)),
      page(stem + ".review.html"),
      json(stem + ".review.json"),
      progress(stem + ".review.progress") {}

ProgressFile::ProgressFile(fs::path file) : file_(std::move(file)), journal_(lock_progress(file_)) {}

std::string ProgressFile::read() const { return read_file(file_, kMaxSgfMib); }

void OutputGuard::reserve(const Outputs& outputs) {
  if (reserved_.insert(fs::weakly_canonical(fs::absolute(outputs.page))).second) return;
  throw Refusal(
      fmt::format("another game's review is also named {}; rename one of them", outputs.page.string()));
}

void OutputGuard::check_writing(const Outputs& outputs) const {
  for (const fs::path& output : {outputs.sgf, outputs.page, outputs.json, outputs.progress}) {
    // Spares a large folder the comparison of every file with every other.
    if (!fs::exists(output) && !fs::exists(output.string() + ".part")) continue;
    for (const std::string& input : inputs_) {
      if (!gtp::would_overwrite(output, input)) continue;
      throw Refusal(fmt::format("its review would write to the input {}; choose a folder with --out", input));
    }
  }
  if (fs::is_regular_file(outputs.sgf) && !is_unedited(read_sgf_file(outputs.sgf))) {
    throw Refusal(
        fmt::format("{} was edited or saved by another program; move it, or choose a folder with --out",
                    outputs.sgf.string()));
  }
}

}  // namespace hayago::review
