package dev.lifecycle.benchmarks;

import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Samples;
import dev.lifecycle.benchmarks.harness.Table;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Menu;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Measures turning a menu's page, over lists of very different lengths. */
final class MenuSuite {

    private static final List<Integer> LENGTHS = List.of(100, 10_000, 1_000_000);
    private static final int PER_PAGE = 10;
    private static final int TURNS = 20_000;

    private MenuSuite() {}

    static void run(Options options) {
        var table = new Table(
                "Menu pages",
                ("Pages of %d items. CPU of the thread in ns to read a press, draw the page and encode its buttons: median and"
                                + " range of %d rounds, after three to warm up.")
                        .formatted(PER_PAGE, options.rounds()),
                "Items",
                "One page");
        List<List<Integer>> lists = LENGTHS.stream()
                .map(length -> IntStream.range(0, length).boxed().toList())
                .toList();
        lists.forEach(MenuSuite::nanosPerPage);
        for (List<Integer> items : lists) {
            Samples rounds = Samples.of(Collections.nCopies(options.rounds(), items), MenuSuite::nanosPerPage);
            table.row(Samples.format(items.size()), rounds.toString());
        }
        table.print();
    }

    /** It pages backwards, and so begins at the list's far end. */
    private static double nanosPerPage(List<Integer> items) {
        String pressed = encode(menu(items).draw()).get(PER_PAGE);
        long started = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        for (int turn = 1; turn <= TURNS; turn++) {
            Reply page = menu(items).draw(PayloadType.BASE64.decode(pressed));
            if (!page.keyboard()
                    .get(0)
                    .get(0)
                    .label()
                    .equals("Item " + Math.floorMod(-turn * PER_PAGE, items.size()))) {
                throw new IllegalStateException("Turn " + turn + " shows the wrong page");
            }
            pressed = encode(page).get(PER_PAGE);
        }
        return (double) (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - started) / TURNS;
    }

    private static Menu menu(List<Integer> items) {
        return Menu.of("shop").list("Shop", items, PER_PAGE, item -> Button.of("Item " + item, "item", item));
    }

    private static List<String> encode(Reply page) {
        return page.keyboard().stream()
                .flatMap(List::stream)
                .map(button -> PayloadType.BASE64.encode(((Button.Action) button).payload()))
                .toList();
    }
}
