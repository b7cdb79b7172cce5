// The flags of a subcommand. Only command_line.cpp sees Boost.Program_options, which is slow to compile.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/words.hpp"
#include "engine/play/options.hpp"

namespace hayago {

using Arguments = std::vector<std::string>;

// A fault in the command line or a config file, in one line. It ends the program with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws a UsageError that names the flag and the range.
template <typename T>
T parse_flag_number(std::string_view name, std::string_view text, T min, T max) {
  if (const auto value = parse_in_range(text, min, max)) return *value;
  throw UsageError(fmt::format("--{} must be {}, not '{}'", name, describe_range(min, max), text));
}

// Part `index` of `count`, from 1.
struct Shard {
  int index = 1;
  int count = 1;

  bool is_whole() const { return count == 1; }
  friend bool operator==(Shard, Shard) = default;
};

// What a command takes from the user's own config file. Matches and training take nothing, since their
// results must follow from their commands.
enum class UserConfig : std::uint8_t {
  kMachine,  // The network, the weights and the hardware.
  kAll,
};

// Declare the flags, then call `parse`. Their targets must live until then.
class CommandLine {
 public:
  struct Flag {
    std::string name;         // Without the dashes.
    std::string placeholder;  // Stands for the value in the help: "N", "FILE".
    std::string help;
  };
  using Handler = std::function<void(const std::string&)>;

  // The heading opens the help.
  explicit CommandLine(std::string heading) : heading_(std::move(heading)) {}

  // Calls the handler with each value given. It may throw UsageError or OptionError.
  void add(Flag flag, Handler handler);
  void add_switch(std::string name, std::string help, bool& target);
  void add_text(Flag flag, std::string& target);
  // The target is a number or an optional one. The help shows a number's present value as the default.
  template <typename Target, typename T = typename decltype(std::optional(Target()))::value_type>
  void add_number(Flag flag, Target& target, std::type_identity_t<T> min, std::type_identity_t<T> max) {
    if (const std::optional<T> preset = target; preset && *preset >= min && *preset <= max)
      flag.help += fmt::format(" (default: {})", *preset);
    add(flag, [&target, name = flag.name, min, max](const std::string& text) {
      target = parse_flag_number(name, text, min, max);
    });
  }
  void add_size(std::string help, BoardSize& target);  // --size, likewise.
  void add_sizes(std::string help, std::vector<BoardSize>& target);
  void add_shard(Shard& target);
  // One row of the option table, for a command that takes only a few.
  void add_engine_option(std::string_view name, EngineOptions& target, std::string_view help_prefix = "");

  // Collects the arguments that are not flags, which are otherwise an error.
  void add_operands(Arguments& target) { operands_ = &target; }

  // Adds --config and the option table, less any names that the subcommand declares itself. --help shows
  // those of the hardware and the `featured` ones, and --help-all the rest too.
  void add_engine_options(EngineOptions& target, std::vector<std::string_view> featured = {});

  // Reads that file before any other, and adds --no-config. It needs the engine's options.
  void add_user_config(UserConfig part);

  // The arguments follow "hayago".
  void add_example(std::string_view arguments, std::string_view meaning);

  // Returns false if it printed the help instead. Throws UsageError. `before_flags` is called once the config
  // files are read.
  [[nodiscard]] bool parse(Arguments arguments, const std::function<void()>& before_flags = {});

 private:
  struct Entry {
    Flag flag;
    Handler handler;
    bool is_featured = true;
  };

  std::vector<Entry> engine_entries();

  std::string heading_;
  std::string examples_;
  std::vector<std::string_view> featured_;
  std::vector<Entry> entries_;
  Arguments* operands_ = nullptr;
  EngineOptions* engine_options_ = nullptr;
  std::optional<UserConfig> user_config_;
};

// For an input of the output's own kind, under whatever name. Throws a UsageError that names the flag.
void protect_input(std::string_view flag, const std::string& output, const std::string& input);

// One line on stderr, under the program's name.
void print_message(std::string_view message);

// The defaults, with this machine's cores and memory.
EngineOptions default_engine_options();

// Applies flags that come as one string, such as "--playouts 1000 --config 'my bot.cfg'". Throws UsageError.
EngineOptions parse_engine_options(const std::string& flags, EngineOptions options);

// Splits at spaces as a shell would, minding quotes and backslashes. Throws UsageError.
Arguments split_arguments(const std::string& text);

// Lines of `name = value`, with comments after `#`. Throws a UsageError that names the file, the line and the
// fault, and then leaves the options as they were.
void read_config_file(const std::string& file, EngineOptions& options);

// Likewise the file at `user_config_file`, if there is one. Its paths start from its folder.
void read_user_config(UserConfig part, EngineOptions& options);

// The subcommands. Each takes the arguments after its name and returns the exit status, or throws.
int run_analysis(const Arguments& arguments);
int run_bench(const Arguments& arguments);
int run_match(const Arguments& arguments);
int run_review(const Arguments& arguments);
int run_selfplay(const Arguments& arguments);
int run_solve(const Arguments& arguments);
int run_train(const Arguments& arguments);

}  // namespace hayago
