package dev.lifecycle.benchmarks;

import dev.lifecycle.benchmarks.bot.BotSuite;
import dev.lifecycle.benchmarks.bot.BroadcastSuite;
import dev.lifecycle.benchmarks.bot.SoakSuite;
import dev.lifecycle.benchmarks.events.EventsSuite;
import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.slack.SlackSuite;
import dev.lifecycle.benchmarks.startup.StartupSuite;
import dev.lifecycle.benchmarks.webchat.WebChatSuite;
import java.util.ArrayList;
import java.util.List;

/** Runs the chosen suites. Markdown goes to standard output, and progress to standard error. */
public final class Suites {

    private Suites() {}

    /** Exits with 1 if a run failed, and with 2 for a wrong argument. */
    public static void main(String[] arguments) throws Exception {
        Options options;
        BotSuite bots;
        try {
            options = Options.parse(arguments);
            var names = new ArrayList<>(
                    List.of("bus", "markdown", "menu", "startup", "bot", "broadcast", "events", "schedules", "soak"));
            names.add("webchat");
            names.add("slack");
            names.addAll(BotSuite.scenarioNames());
            Options.requireKnown("suite or scenario", options.names(), names);
            bots = new BotSuite(options);
        } catch (IllegalArgumentException wrong) {
            System.err.println(wrong.getMessage());
            System.exit(2);
            return;
        }
        System.out.printf(
                "%s %s, %s on %s, %d cores.%n%n",
                System.getProperty("java.vm.name"),
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors());
        boolean passed = bots.run();
        EventsSuite.run(options);
        if (options.selects("broadcast")) {
            BroadcastSuite.run(options);
        }
        if (options.selects("webchat")) {
            WebChatSuite.run(options);
        }
        if (options.selects("startup")) {
            StartupSuite.run(options);
        }
        if (options.selects("slack")) {
            SlackSuite.run(options);
        }
        if (options.selects("markdown")) {
            MarkdownSuite.run(options);
        }
        if (options.selects("menu")) {
            MenuSuite.run(options);
        }
        if (options.selects("bus")) {
            BusSuite.run(options.jmhArguments());
        }
        if (options.names().contains("soak")) {
            passed &= SoakSuite.run(options);
        }
        System.exit(passed ? 0 : 1);
    }
}
