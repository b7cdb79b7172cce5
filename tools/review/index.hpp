// A folder's reviews together: a page of their figures, and their worst moments as problems.
#pragma once

#include "tools/review/files.hpp"
#include "tools/review/review.hpp"

namespace hayago::review {

class Index {
 public:
  explicit Index(std::filesystem::path folder) : folder_(std::move(folder)) {}

  void add(const Review& review, const std::filesystem::path& page);
  // Returns its page, or nothing if it has no game. Throws ForeignFile or std::system_error.
  std::filesystem::path write() const;

 private:
  std::filesystem::path folder_;
  std::string games_;  // JSON, with commas between.
  std::vector<SgfTree> problems_;
};

}  // namespace hayago::review
