// Evaluates a test's outside network layer by layer in double precision, from the weights as they were
// written. It shares nothing with the reader or a backend.
#pragma once

#include <algorithm>

#include "kernels/outside/batch.hpp"
#include "tests/support/outside_network.hpp"

namespace hayago::test {

class OutsideReference {
 public:
  OutsideReference(const OutsideShape& shape, const OutsideFile& file, BoardSize size)
      : shape_(shape), arrays_(file.arrays), size_(size) {}

  outside::Output evaluate(const outside::Input& input) {
    next_ = 0;
    Rows planes(size_.points());
    for (int point = 0; point < size_.points(); ++point)
      for (int i = 0; i < outside::Input::kPlanes; ++i) planes[point].push_back(input.planes[point] >> i & 1);
    Rows trunk = convolve(planes, shape_.stem_side);
    add(trunk, convolve({Row(input.numbers.begin(), input.numbers.end())}));
    trunk = blocks(shape_.blocks, trunk);
    trunk = shape_.tip == OutsideShape::kBatchNorm
                ? norm(trunk)
                : activate(biased(rms_norm(trunk, shape_.tip == OutsideShape::kBoardNorm)));

    Rows pooled;
    Rows logits = convolve(pool(trunk, 1, pooled));
    logits.push_back(convolve(shape_.version >= 15 ? activate(biased(convolve(pooled))) : pooled)[0]);
    const Rows value = norm(convolve(trunk));
    const Rows hidden = activate(biased(convolve(summarise(value, /*for_value=*/true))));
    Row scalars = biased(convolve(hidden))[0];
    const Row scores = biased(convolve(hidden))[0];
    scalars.insert(scalars.end(), scores.begin(), scores.end());
    const Rows ownership = convolve(value);

    outside::Output output{};
    for (int point = 0; point <= size_.points(); ++point) {
      output.logits[0][point] = static_cast<float>(logits[point][0]);
      output.logits[1][point] = static_cast<float>(logits[point][shape_.version >= 12 ? 1 : 0]);
      if (point < size_.points()) output.ownership[point] = static_cast<float>(ownership[point][0]);
    }
    std::ranges::copy(scalars, output.scalars.begin());
    return output;
  }

 private:
  using Row = std::vector<double>;
  using Rows = std::vector<Row>;  // One for each point, or one for the whole board.

  const float* take() { return arrays_.at(next_++).data(); }

  // Replaces each value by `change(value, point, channel)`.
  template <class Change>
  static Rows map(Rows rows, Change change) {
    for (std::size_t point = 0; point < rows.size(); ++point)
      for (std::size_t i = 0; i < rows[point].size(); ++i) rows[point][i] = change(rows[point][i], point, i);
    return rows;
  }

  static void add(Rows& rows, const Rows& more) {
    rows = map(rows,
               [&](double x, std::size_t point, std::size_t i) { return x + more[point % more.size()][i]; });
  }

  Rows convolve(const Rows& source, int side = 1) {
    const std::size_t inputs = source[0].size();
    const std::size_t outputs = arrays_.at(next_).size() / inputs / side / side;
    const float* const weights = take();
    Rows target(source.size(), Row(outputs));
    for (int point = 0; point < std::ssize(source); ++point) {
      double* const sums = target[point].data();
      for (int tap = 0; tap < side * side; ++tap) {
        const int row = point / size_.width + tap / side - side / 2;
        const int column = point % size_.width + tap % side - side / 2;
        if (row < 0 || row >= size_.height || column < 0 || column >= size_.width) continue;
        const float* weight = weights + tap * inputs * outputs;
        for (const double x : source[row * size_.width + column])
          for (std::size_t i = 0; i < outputs; ++i) sums[i] += x * *weight++;
      }
    }
    return target;
  }

  Rows biased(const Rows& rows) {
    return map(rows, [biases = take()](double x, std::size_t, std::size_t i) { return x + biases[i]; });
  }

  Rows activate(const Rows& rows, outside::Activation activation) const {
    return map(rows, [&](double x, std::size_t, std::size_t) {
      if (activation == outside::Activation::kRelu) return std::max(x, 0.0);
      if (activation == outside::Activation::kMish) return x * std::tanh(std::log1p(std::exp(x)));
      return activation == outside::Activation::kSilu ? x / (1 + std::exp(-x)) : x;
    });
  }
  Rows activate(const Rows& rows) const { return activate(rows, shape_.activation); }

  Rows norm(const Rows& rows) {
    const float* means = take();
    const float* variances = take();
    const float* scales = shape_.version > 8 ? take() : nullptr;
    return activate(biased(map(rows, [&](double x, std::size_t, std::size_t i) {
      return (x - means[i]) / std::sqrt(variances[i] + OutsideFile::kEpsilon) * (scales ? scales[i] : 1);
    })));
  }

  Rows rms_norm(const Rows& rows, bool is_over_board = false) {
    Row squares(is_over_board ? 1 : rows.size());
    const auto count = static_cast<double>(rows[0].size() * (is_over_board ? rows.size() : 1));
    for (std::size_t point = 0; point < rows.size(); ++point)
      for (const double x : rows[point]) squares[point % squares.size()] += x * x / count;
    return map(rows, [&, scales = take()](double x, std::size_t point, std::size_t i) {
      return x * scales[i] / std::sqrt(squares[point % squares.size()] + OutsideFile::kEpsilon);
    });
  }

  Rows summarise(const Rows& rows, bool for_value) const {
    const std::size_t channels = rows[0].size();
    const double excess = std::sqrt(size_.points()) - 14;
    Row summary(3 * channels);
    for (std::size_t i = 0; i < channels; ++i) {
      double most = rows[0][i];
      for (const Row& row : rows) {
        summary[i] += row[i] / size_.points();
        most = std::max(most, row[i]);
      }
      summary[channels + i] = summary[i] * excess / 10;
      summary[2 * channels + i] = for_value ? summary[i] * (excess * excess / 100 - 0.1) : most;
    }
    return {summary};
  }

  Rows pool(const Rows& source, int side, Rows& pooled) {
    Rows kept = convolve(source, side);
    pooled = summarise(norm(convolve(source, side)), /*for_value=*/false);
    add(kept, convolve(pooled));
    return norm(kept);
  }

  Rows rotate(const Rows& rows, const float* learned, std::size_t heads_per_key) const {
    if (shape_.rotation == OutsideShape::kNoRotation) return rows;
    const std::size_t pairs = shape_.key_width / 2;
    const std::size_t half = pairs / 2;
    return map(rows, [&](double x, std::size_t index, std::size_t i) {
      const Point point = Point::from_index(static_cast<int>(index), size_);
      const std::size_t pair = i / 2 % pairs;
      const std::size_t place = 2 * (i / 2 / pairs / heads_per_key * pairs + pair);
      const double angle =
          learned ? 1.0 * learned[place] * point.column + 1.0 * learned[place + 1] * point.row
                  : (pair < half ? point.row : point.column) /
                        std::pow(OutsideFile::kRotationBase, static_cast<double>(pair % half) / half);
      return x * std::cos(angle) + rows[index][i ^ 1] * std::sin(angle) * (i % 2 == 0 ? -1 : 1);
    });
  }

  Rows attend(const Rows& source) {
    const std::size_t group = shape_.heads / shape_.key_heads;
    const std::size_t key_width = shape_.key_width;
    const std::size_t value_width = shape_.value_width;
    const float* learned = shape_.rotation == OutsideShape::kLearned ? arrays_.at(next_ + 4).data() : nullptr;
    const Rows queries = rotate(convolve(source), learned, group);
    const Rows keys = rotate(convolve(source), learned, 1);
    const Rows values = convolve(source);
    Rows attended(source.size());
    for (std::size_t point = 0; point < source.size(); ++point) {
      for (std::size_t head = 0; head < static_cast<std::size_t>(shape_.heads); ++head) {
        Row sums(value_width);
        double total = 0;
        for (std::size_t other = 0; other < source.size(); ++other) {
          const double* query = &queries[point][head * key_width];
          const double* key = &keys[other][head / group * key_width];
          const double* value = &values[other][head / group * value_width];
          double logit = 0;
          for (std::size_t i = 0; i < key_width; ++i) logit += query[i] * key[i];
          const double weight = std::exp(logit / std::sqrt(shape_.key_width));
          total += weight;
          for (double& sum : sums) sum += weight * *value++;
        }
        for (const double sum : sums) attended[point].push_back(sum / total);
      }
    }
    attended = convolve(attended);
    if (learned) take();
    return attended;
  }

  Rows feed_forward(const Rows& source) {
    const Rows hidden = activate(convolve(source), outside::Activation::kSilu);
    return convolve(map(convolve(source),
                        [&](double x, std::size_t point, std::size_t i) { return x * hidden[point][i]; }));
  }

  Rows blocks(std::string_view kinds, Rows trunk) {
    for (std::size_t i = 0; i < kinds.size(); ++i) {
      Rows pooled;
      if (kinds[i] == 'r') add(trunk, convolve(norm(convolve(norm(trunk), 3)), 3));
      if (kinds[i] == 'p') add(trunk, convolve(pool(norm(trunk), 3, pooled), 3));
      if (kinds[i] == 'a') add(trunk, attend(rms_norm(trunk)));
      if (kinds[i] == 'f') add(trunk, feed_forward(rms_norm(trunk)));
      if (kinds[i] != '(') continue;
      const std::size_t length = OutsideFile::level(kinds.substr(i + 1)).second;
      add(trunk, convolve(norm(blocks(kinds.substr(i + 1, length), convolve(norm(trunk))))));
      i += length + 1;
    }
    return trunk;
  }

  const OutsideShape& shape_;
  const std::vector<std::vector<float>>& arrays_;
  BoardSize size_;
  std::size_t next_ = 0;
};

}  // namespace hayago::test
