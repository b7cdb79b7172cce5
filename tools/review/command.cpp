// hayago review: goes through the games that it is given, and writes each one's files.
#include <fmt/format.h>

#include <iostream>
#include <set>

#include "engine/base/encoding.hpp"
#include "engine/base/files.hpp"
#include "engine/base/hashing.hpp"
#include "engine/base/json.hpp"
#include "engine/base/system.hpp"
#include "engine/base/words.hpp"
#include "engine/go/notation.hpp"
#include "engine/play/player.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/console.hpp"
#include "tools/review/files.hpp"
#include "tools/review/index.hpp"
#include "tools/review/review.hpp"
#include "tools/review/reviewer.hpp"
#include "tools/viewer/page.hpp"

namespace hayago {

extern const char kReviewStyle[];
extern const char kReviewScript[];

namespace review {
namespace {

constexpr const char* kHeading = R"(Usage: hayago review [OPTIONS] GAME.sgf|FOLDER...
Searches every position of each game, and writes GAME.review.html, a page to study from, and
GAME.review.sgf, the record with its mistakes marked. A folder also gets review-index.html and
review-problems.sgf. The same command resumes an interrupted review.)";

constexpr const char* kDraftStamp = R"(<!-- review draft --><p id="draft">This is a first look. )"
                                    "Reload the page once the review has ended.</p>\n";
constexpr std::size_t kMaxReviewedMoves = 2000;
constexpr std::uint64_t kMaxVisits = 1'000'000'000;

// Why one game gets no review. The others go on.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Settings {
  EngineOptions engine = review_options(default_engine_options());
  std::optional<double> komi;
  std::string player;
  bool writes_json = false;
};

// None for both. A name goes before a colour, since a player may be called B.
std::optional<Color> choose_side(const GameInfo& info, const std::string& player) {
  if (player.empty()) return std::nullopt;
  const auto is_named = [&](const std::string& name) {
    return name == player || (!squashed(name).empty() && squashed(name) == squashed(player));
  };
  if (is_named(info.black_name))
    return is_named(info.white_name) ? std::nullopt : std::optional(Color::kBlack);
  if (is_named(info.white_name)) return Color::kWhite;
  if (const std::optional<Color> color = parse_color(player)) return color;
  throw Refusal(printable(fmt::format("'{}' is neither of its players, '{}' and '{}'", player,
                                      info.black_name, info.white_name)));
}

// The assessments in a page that `make_page` wrote. None if it is damaged.
std::vector<Assessment> read_page(std::string_view page, BoardSize size) try {
  page.remove_prefix(std::min(page.find(R"({"version":)"), page.size()));
  return parse_review(page.substr(0, page.find("</script>")), size);
} catch (const JsonError&) {
  return {};
}

// Tells a later run that the page is of this very record and these settings.
std::string stamp_of(const SgfGame& record, const std::string& key) {
  return fmt::format("<!-- review {:016x} -->\n", mix_bytes(0, key + write_sgf(record.tree)));
}

std::string make_page(const GameInfo& info, const std::string& json, const std::string& stamp) {
  const std::string title =
      fmt::format("{} vs {}: review", info.black_name.empty() ? "Black" : info.black_name,
                  info.white_name.empty() ? "White" : info.white_name);
  const std::string body =
      stamp + "<noscript>This page needs JavaScript.</noscript>\n" + json_element("review", json);
  return write_page({title, kReviewStyle, body, kReviewScript});
}

class Run {
 public:
  Run(const Settings& settings, std::optional<Index> index) : settings_(settings), index_(std::move(index)) {}

  // `place` tells the progress line how far the run is.
  void review_file(const Input& input, const std::string& place);
  void note(const std::string& name, std::string_view text) {
    console_.say(fmt::format("hayago: {}: {}", printable(name), text));
  }
  void write_index();
  bool has_failed() const { return has_failed_; }

 private:
  void fail(const std::string& name, const std::exception& error) {
    note(name, error.what());
    has_failed_ = true;
  }
  std::vector<Assessment> finished_review(const Outputs& outputs, const std::string& stamp,
                                          BoardSize size) const;
  void warn_of_faults(const SgfGame& record, const std::string& name);
  void review_game(const SgfGame& record, const Outputs& outputs, const std::string& name,
                   const std::string& place);

  const Settings& settings_;
  std::set<std::filesystem::path> pages_;  // Those of this run.
  std::optional<Index> index_;
  Console console_;
  std::optional<Reviewer> reviewer_;  // Opened for the first game, so that bad input is refused at once.
  bool has_failed_ = false;
};

void Run::review_file(const Input& input, const std::string& place) {
  const SgfReadOptions reading{.komi = settings_.komi,
                               .rules = rules_for(settings_.engine),
                               .encoding = settings_.engine.client.encoding};
  try {
    const std::string text = read_sgf_file(input.file);
    int games = 0;
    const auto count = [&](const auto&) { ++games; };
    read_sgf_collection(text, count, count, reading);

    int number = 0;
    const auto name = [&] {
      return input.file.string() + (games > 1 ? fmt::format(", game {} of {}", number, games) : "");
    };
    const auto visit = [&](const SgfGame& record) {
      ++number;
      try {
        const Outputs outputs(input.stem.string() + (games > 1 ? fmt::format(".game-{}", number) : ""),
                              input.file, record);
        review_game(record, outputs, name(), place);
      } catch (const Refusal& refusal) {
        fail(name(), refusal);
      } catch (const ForeignFile& refusal) {
        fail(name(), refusal);
      } catch (const FileInUse& refusal) {
        fail(name(), refusal);
      } catch (const std::system_error& error) {
        fail(name(), Refusal(fmt::format("its review cannot be written ({}); --out chooses another folder",
                                         error.code().message())));
      }
    };
    const auto skip = [&](const SgfError& error) {
      ++number;
      fail(name(), error);
    };
    read_sgf_collection(text, visit, skip, reading);
  } catch (const SgfError& error) {
    fail(input.file, error);
  }
}

// Empty unless it is up to date.
std::vector<Assessment> Run::finished_review(const Outputs& outputs, const std::string& stamp,
                                             BoardSize size) const {
  using std::filesystem::is_regular_file;
  if (!is_regular_file(outputs.sgf.path) || !is_regular_file(outputs.page.path) ||
      (settings_.writes_json && !is_regular_file(outputs.json.path)) ||
      std::filesystem::exists(outputs.progress.path))
    return {};
  const std::string page = read_file(outputs.page.path, kMaxSgfMib);
  return page.find(stamp) == std::string::npos ? std::vector<Assessment>() : read_page(page, size);
}

void Run::write_index() try {
  const std::filesystem::path page = index_ ? index_->write() : "";
  if (!page.empty()) std::cout << "All games are in " << printable(page.string()) << std::endl;
} catch (const std::runtime_error& error) {
  fail("the index", error);
}

void Run::warn_of_faults(const SgfGame& record, const std::string& name) {
  for (const std::string& warning : record.warnings) note(name, "warning: " + warning);
  if (record.assumed.komi && !settings_.komi)
    note(name,
         fmt::format("the record gives no komi; assuming {}, which --komi changes", record.game.komi()));
}

void Run::review_game(const SgfGame& record, const Outputs& outputs, const std::string& name,
                      const std::string& place) {
  std::size_t moves = 0;
  for (const Game* run : runs_of(record)) moves += run->moves().size();
  if (moves == 0) throw Refusal("there is no move to review");
  if (moves > kMaxReviewedMoves)
    throw Refusal(fmt::format("it has {} moves, and a review takes at most {}", moves, kMaxReviewedMoves));
  const std::optional<Color> side = choose_side(record.info, settings_.player);
  if (!pages_.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(outputs.page.path))).second)
    throw Refusal(fmt::format("another game's review is also named {}; rename one of them",
                              outputs.page.path.string()));
  if (!reviewer_) reviewer_.emplace(settings_.engine, [this](std::string_view line) { console_.say(line); });
  const std::string stamp = stamp_of(record, reviewer_->key(record) + (side ? color_letter(*side) : ' '));
  if (std::vector<Assessment> stored = finished_review(outputs, stamp, record.game.size());
      stored.size() == moves + runs_of(record).size()) {
    if (index_) index_->add({record, std::move(stored), side}, outputs.page.path);
    std::cout << printable(name) << ": already reviewed in " << printable(outputs.page.path.string())
              << std::endl;
    return;
  }
  outputs.require_replaceable();
  warn_of_faults(record, name);
  if (outputs.page.path.has_parent_path())
    std::filesystem::create_directories(outputs.page.path.parent_path());
  Journal progress_file(outputs.progress.path, "another review of it is running");

  const SteadyClock clock;
  std::string subject = printable(name);
  const auto show = [&, start = clock.now()](const Progress& progress) {
    const auto [resumed, searched, total] = progress;
    const std::string left =
        format_duration((clock.now() - start) / std::max(searched, 1.0) * (total - resumed - searched));
    console_.show_progress(fmt::format("{}{:.0f}% searched{}: {}", place, 100 * (resumed + searched) / total,
                                       searched > 0 ? ", " + left + " left" : "", subject));
  };
  const auto write = [](const Outputs::File& file, const std::string& text) {
    Draft(file.path, file.kind).publish(text);
  };
  const auto write_draft = [&](const Review& draft) {
    write(outputs.page, make_page(record.info, format_review(draft, outputs.source), kDraftStamp));
    subject = "a first look is in " + printable(outputs.page.path.string());
  };
  if (std::filesystem::file_size(outputs.progress.path) > 0) note(name, "resuming");
  const Review review = reviewer_->review_game(record, side, progress_file, {show, write_draft});
  const std::string json = format_review(review, outputs.source);
  outputs.require_replaceable();  // The searches took time. If it throws, they are kept for the next run.
  write(outputs.sgf, annotated_sgf(review, outputs.source));
  // One from an earlier run would pass for this one's.
  if (settings_.writes_json || std::filesystem::exists(outputs.json.path)) write(outputs.json, json);
  write(outputs.page, make_page(record.info, json, stamp));
  std::filesystem::remove(outputs.progress.path);
  if (index_) index_->add(review, outputs.page.path);
  console_.clear_progress();
  std::cout << printable(name) << ": reviewed in " << printable(outputs.page.path.string()) << '\n'
            << summarize(review) << std::endl;
}

}  // namespace
}  // namespace review

int run_review(const Arguments& arguments) {
  review::Settings settings;
  Arguments operands;
  std::string out;
  CommandLine command_line(review::kHeading);
  command_line.add_text({"out", "DIR", "write to this folder, and not beside the games"}, out);
  command_line.add_text({"player", "WHO", "review one side only: black, white or a name"}, settings.player);
  command_line.add_switch("json", "also write the figures to GAME.review.json", settings.writes_json);
  command_line.add(
      {"komi", "K", "for records that give none; the default suits the rules and handicap"},
      [&](const std::string& text) { settings.komi = parse_flag_number("komi", text, -kMaxKomi, kMaxKomi); });
  command_line.add({"visits", "N", "for a position, on average; the default suits the backend"},
                   [&](const std::string& text) {
                     settings.engine.move.visits =
                         parse_flag_number<std::uint64_t>("visits", text, 1, review::kMaxVisits);
                   });
  command_line.add_operands(operands);
  command_line.add_engine_options(settings.engine, {"rules", "encoding"});
  command_line.add_user_config(UserConfig::kMachine);
  command_line.add_example("review game.sgf", "Writes game.review.html and game.review.sgf.");
  command_line.add_example("review games --out reviews", "Every game in a folder that has no review yet.");
  command_line.add_example("review games --player ann", "One player's mistakes, trend and problems.");
  command_line.add_example("review game.sgf --visits 1000", "A deeper look.");
  if (!command_line.parse(arguments)) return EXIT_SUCCESS;
  if (operands.empty()) throw UsageError("name an SGF file or a folder to review");
  if (settings.engine.move.seconds)
    print_message("warning: a review ignores --seconds; --visits sets its effort");
  request_gpu_queues(settings.engine.search.memory_mib);

  std::vector<std::string> faults;
  const std::vector<review::Input> inputs = review::find_inputs(operands, out, faults);
  for (const std::string& fault : faults) print_message(printable(fault));
  const auto folder = std::ranges::find_if(operands, [](const std::string& operand) {
    std::error_code unreachable;
    return std::filesystem::is_directory(operand, unreachable);
  });
  review::Run run(settings, folder == operands.end()
                                ? std::nullopt
                                : std::optional(review::Index(out.empty() ? *folder : out)));
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    if (inputs.size() == 1) {
      run.review_file(inputs[index], "");
    } else if (review::is_review(inputs[index].file)) {
      run.note(inputs[index].file, "passed over, since it is a review");
    } else {
      run.review_file(inputs[index], fmt::format("File {} of {}, ", index + 1, inputs.size()));
    }
  }
  run.write_index();
  return run.has_failed() || !faults.empty() ? EXIT_FAILURE : EXIT_SUCCESS;
}

}  // namespace hayago
