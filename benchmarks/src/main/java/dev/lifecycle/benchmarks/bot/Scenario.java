package dev.lifecycle.benchmarks.bot;

/** What is measured, in the order of the tables. */
enum Scenario {
    PLAIN("Plain command, 5,000 chats", Setup.DEFAULT),
    FEW_CHATS("Plain command, 8 chats", Setup.DEFAULT),
    REALISTIC("Realistic updates, text only", Setup.DEFAULT),
    REALISTIC_MESSAGE("Realistic updates, as a `Message`", Setup.DEFAULT),
    STORE("A command that reads and writes a stored value", Setup.DEFAULT),
    DISTANT("50 ms per call", Setup.DEFAULT),
    LATENCY("Latency", Setup.DEFAULT),
    WEBHOOK("Webhook, 40 connections", Setup.WEBHOOK),
    SCENE("Scene step that changes its state", Setup.DIALOGUE),
    BUTTON("Button press (two calls: answer and reply)", Setup.DIALOGUE),
    POSTGRES("PostgreSQL, without the server's CPU", Setup.POSTGRES),
    COMMANDS_10("Among 10 commands, added by API", Setup.COMMANDS_10),
    COMMANDS_1000("Among 1,000 commands, added by API", Setup.COMMANDS_1000),
    VIRTUAL_THREADS("Java 25, virtual threads", Setup.VIRTUAL_THREADS),
    SMALL_HEAP("128 MB heap", Setup.SMALL_HEAP),
    MEMORY("Memory", Setup.DEFAULT);

    final String label;
    final Setup setup;

    Scenario(String label, Setup setup) {
        this.label = label;
        this.setup = setup;
    }

    boolean appliesTo(Subject subject) {
        return subject == Subject.LIFECYCLE
                || (setup == Setup.DEFAULT && this != REALISTIC_MESSAGE && this != STORE && this != MEMORY);
    }

    Traffic traffic() {
        Updates.Kind echo = Updates.command("echo");
        return switch (this) {
            case PLAIN, WEBHOOK, POSTGRES, VIRTUAL_THREADS, SMALL_HEAP, MEMORY -> Traffic.saturating(echo);
            case FEW_CHATS -> Traffic.saturating(echo, 8);
            case REALISTIC -> Traffic.saturating(Updates.realistic("echo"));
            case REALISTIC_MESSAGE -> Traffic.saturating(Updates.realistic("whole"));
            case STORE -> Traffic.saturating(Updates.command("count"));
            case DISTANT -> Traffic.distant(echo);
            case LATENCY -> Traffic.trickle(echo);
            case SCENE -> Traffic.saturating(Updates::text);
            case BUTTON -> Traffic.saturating(Updates::press).elsewhere();
            case COMMANDS_10 -> Traffic.saturating(Updates.numberedCommands(10));
            case COMMANDS_1000 -> Traffic.saturating(Updates.numberedCommands(1_000));
        };
    }
}
