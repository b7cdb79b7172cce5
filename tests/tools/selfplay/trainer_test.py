"""The trainer's parts. trainer_test.sh runs it in a folder with the files that it names."""

import argparse
import contextlib
import copy
import io
import math
import time
import unittest
from pathlib import Path

import command
import generations
import torch
import train_network
from examples import HAS_VALUE, HASTY, HELD_OUT, KOMI, WEIGHT, Pool, augment, blur_komi, on_canvas, unpack
from fitting import WEIGHT_DECAY, Muon, Trainer, measure
from learning import Schedule, averaged_steps
from network import read_network
from train_network import read_file, read_pool

HERE = Path(__file__).parent
EMBEDDED = HERE.parents[2] / "kernels/network/default.network"
SECOND_VERSION = HERE / "format-2.examples"  # One game on 3x2.


class Examples(unittest.TestCase):
    def test_earlier_versions_are_read_whole(self) -> None:
        ((size, rows),) = read_file(SECOND_VERSION)
        stored = torch.frombuffer(bytearray(SECOND_VERSION.read_bytes()[20:]), dtype=torch.int32).view(12, 38)
        self.assertTrue(torch.equal(unpack(size, rows).words.flatten(1), stored[:, -6:]))
        self.assertTrue(torch.equal(rows[:, :30], stored[:, :30]))
        self.assertEqual(unpack(size, rows).shares[:, -1].sum(), 0)
        for file in SECOND_VERSION, HERE / "format-1.examples":
            pool = read_pool(file)
            canvas, rows = pool.draw(4)
            self.assertTrue((rows.view(torch.float32)[:, WEIGHT] == 1).all())
            self.assertLess(measure(read_network(EMBEDDED), unpack(canvas, rows))["policy"], 50)

    def test_a_board_has_the_same_losses_on_a_canvas(self) -> None:
        network = read_network(EMBEDDED).eval()
        ((size, rows),) = read_file(SECOND_VERSION)
        alone = measure(network, unpack(size, rows))
        for name, figure in measure(network, unpack(*on_canvas(size, rows))).items():
            self.assertAlmostEqual(figure.item(), alone[name].item(), places=3, msg=name)

    def test_moves_turn_with_the_board(self) -> None:
        ((size, rows),) = read_file(Path("wide.examples"))
        batch = augment(unpack(*on_canvas(size, rows[:1].repeat(32, 1))))
        self.assertTrue((batch.boards().mask.gather(1, batch.moves[:, [0, -1]]) == 1).all())
        self.assertGreater(len(batch.moves[:, 0].unique()), 2)

    def test_the_komi_is_blurred_on_large_boards_alone(self) -> None:
        scalars = torch.zeros(2, 4000, 8)
        scalars[0, :, -1], scalars[1, :, -1] = -0.5, 0.5
        small, large = map(blur_komi, scalars)
        self.assertTrue(small.equal(scalars[0]) and large[:, 1:].equal(scalars[1, :, 1:]))
        self.assertAlmostEqual(15 * large[:, 0].std().item(), 23, delta=2)

    def test_the_latest_rows_are_drawn_by_weight(self) -> None:
        ((size, rows),) = read_file(SECOND_VERSION)
        pool = Pool(torch.device("cpu"))
        for komi, weight in enumerate((100, 100, 1, 0, 9)):
            rows.view(torch.float32)[:, KOMI], rows.view(torch.float32)[:, WEIGHT] = komi, weight
            pool.add(size, rows)
            pool.keep_latest(3 * len(rows))
        drawn = unpack(*pool.draw(4000)).labels[:, KOMI]
        self.assertEqual(drawn.unique().tolist(), [2, 4])
        self.assertAlmostEqual((drawn == 2).float().mean().item(), 0.1, delta=0.03)


class Training(unittest.TestCase):
    def test_muon_steps_as_pytorch_s_does(self) -> None:
        ours = [torch.nn.Parameter(torch.randn(shape)) for shape in ((8, 24), (12, 5))]
        theirs = copy.deepcopy(ours)
        optimizers = (
            Muon(ours, torch.tensor(0.1)),
            torch.optim.Muon(theirs, 0.1, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        )
        for _ in range(2):
            for one, other in zip(ours, theirs, strict=True):
                one.grad = other.grad = torch.randn_like(one)
            for optimizer in optimizers:
                optimizer.step()
        for one, other in zip(ours, theirs, strict=True):
            torch.testing.assert_close(one, other, atol=0.006, rtol=0)

    def test_new_blocks_change_nothing_and_then_learn(self) -> None:
        old = read_network(Path("run/best.network"))
        trainer = Trainer(old.grown(old.blocks + 3, has_value=True))
        canvas, rows = read_pool(SECOND_VERSION).draw(16)
        before = measure(old, unpack(canvas, rows))["ownership"]
        self.assertEqual(measure(trainer.network, unpack(canvas, rows))["ownership"], before)
        for _ in range(10):
            trainer.step(canvas, rows, 0.5)
        self.assertLess(measure(trainer.network, unpack(canvas, rows))["ownership"], before)
        self.assertTrue(next(trainer.network.layers[-1].parameters()).any())

    def test_a_hasty_example_teaches_its_own_ownership_and_no_other_value(self) -> None:
        trainer = Trainer(read_network(EMBEDDED))
        ((size, rows),) = read_file(SECOND_VERSION)
        searched = measure(trainer.network, unpack(size, rows), trainer.extra_heads)
        rows.view(torch.float32)[:, HAS_VALUE] = HASTY
        hasty = measure(trainer.network, unpack(size, rows), trainer.extra_heads)
        self.assertEqual([searched["hasty"], hasty["ownership"], hasty["lead"], hasty["win"]], [0] * 4)
        hasty["hasty"].backward()
        self.assertTrue(trainer.extra_heads.grad[-1].any() and trainer.network.ownership.grad.any())

    def test_the_rate_rises_holds_and_falls_to_zero(self) -> None:
        def rate(minute: float, steps: int = 1000, seen: int = 400, minutes: float = 1000) -> float:
            return Schedule(time.monotonic() - 60 * minute, 0, 60 * minutes, 4).rate(steps, seen, 100)

        self.assertEqual([rate(0, steps=29), rate(400), rate(1000), rate(400, seen=450)], [0.1, 1, 0, 0.5])
        self.assertAlmostEqual(rate(750), 0.5, places=2)
        self.assertEqual(rate(5000, minutes=math.inf), 1)

    def test_the_mean_of_the_weights_is_long_only_at_a_high_rate_and_after_many_steps(self) -> None:
        steps_and_rates = (10, 1), (2000, 1), (9000, 1), (9000, 0.5), (9000, 0)
        self.assertEqual([averaged_steps(*pair) for pair in steps_and_rates], [100, 500, 1000, 500, 100])

    def test_a_searched_policy_counts_once_more_and_a_record_s_move_does_not(self) -> None:
        trainer = Trainer(read_network(EMBEDDED))
        ((size, rows),) = read_file(Path("wide.examples"))
        batch = unpack(size, rows)
        self.assertEqual(measure(trainer.network, batch, trainer.extra_heads)["searched"], 0)
        batch.shares /= 2
        figures = measure(trainer.network, batch, trainer.extra_heads)
        self.assertEqual(figures["searched"], figures["policy"])

    def test_the_first_games_wait_for_their_training(self) -> None:
        def allowance(minute: float, has_all: bool = False) -> int:
            return round(Schedule(time.monotonic() - 60 * minute, 3000, 3600, 4).allowance(10, has_all))

        self.assertEqual([allowance(1), allowance(5), allowance(1, has_all=True)], [10, 40, 50])

    def test_a_trainer_that_is_behind_takes_no_examples_but_the_first_and_the_last(self) -> None:
        def wants(minute: float, seen: int) -> bool:
            return Schedule(time.monotonic() - 60 * minute, 3000, 3600, 4).wants_examples(100, seen, 2)

        self.assertEqual(
            [wants(10, 336), wants(10, 335), wants(3, 0), wants(51, 0)], [True, False, True, True]
        )

    def test_towers_are_compared_on_held_out_games(self) -> None:
        data = bytearray(SECOND_VERSION.read_bytes())
        torch.frombuffer(data, dtype=torch.float32, offset=20).view(12, 38)[:4, HELD_OUT] = 1
        Path("held.examples").write_bytes(data)
        options = train_network.parse_options(
            ["compare", "held.examples", "towers", "1x32", "2x32-plain", "--positions=8", "--batch=4"]
        )
        with contextlib.redirect_stdout(io.StringIO()) as table:
            options.run(options)
        self.assertRegex(table.getvalue(), r"stone_error.*\n +1x32 +8 +3x2 .*\n +2x32-plain +8 +3x2 ")
        self.assertEqual(read_network(Path("towers/2x32-plain.network")).blocks, 2)


class Files(unittest.TestCase):
    def test_neither_script_replaces_a_file_that_is_not_its_own(self) -> None:
        options = argparse.Namespace(
            out=Path("wide.sgf"), folder=Path(), minutes=1, generations=1, play_minutes=1, seed=0
        )
        self.assertRaisesRegex(ValueError, "is not a network", train_network.train, options)
        self.assertRaisesRegex(ValueError, "other files", generations.improve, options)

    def test_two_writers_share_no_draft(self) -> None:
        with command.replacing(Path("mine")) as first, command.replacing(Path("mine")) as second:
            first.write(b"one")
            second.write(b"another")
        self.assertEqual(Path("mine").read_bytes(), b"one")


if __name__ == "__main__":
    torch.manual_seed(0)
    unittest.main()
