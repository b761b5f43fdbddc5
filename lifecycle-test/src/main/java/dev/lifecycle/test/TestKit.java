package dev.lifecycle.test;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bus.HandlerFailure;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.time.AdjustableClock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One test's users, fake Telegram and hooks. {@link LifecycleTest} gives it as a parameter; elsewhere, {@link #start()}
 * one and close it. If a handler on the bus fails meanwhile, closing the kit fails the test, unless that was expected.
 * Thread-safe.
 */
public final class TestKit implements AutoCloseable {

    /** The name of the account that {@code lifecycle.telegram.token} sets up. */
    static final String FIRST_ACCOUNT = "";

    /** Past the range of an int, as real ids are, and far from those that tests choose. */
    private static final AtomicLong IDS = new AtomicLong(9_000_000_000L);

    /** How long a finished test's updates get to end, so that their hooks do not reach the next test. */
    private static final Duration SETTLING = Duration.ofSeconds(3);

    /** The time in which a group regains its whole burst of messages. */
    private static final Duration PACING_STEP = Duration.ofSeconds(15);

    final Patience patience = new Patience();

    private final Map<String, FakeTelegram> accounts;
    /** Those beside the fakes of Telegram. */
    private final List<ChatDriver> drivers;

    private final List<Bot> bots;
    private final List<Supplier<Bot>> builders = new CopyOnWriteArrayList<>();

    /** Null without Spring, where the kit owns the bots, the bus and the fake. */
    private final @Nullable Supplier<Application> restartInSpring;

    private final HandlerFailures failures;
    private volatile LifecycleBus bus;
    private @Nullable RecordedHooks hooks;

    /** What runs between a start and a restart. */
    record Application(List<Bot> bots, LifecycleBus bus) {}

    TestKit(
            Map<String, FakeTelegram> accounts,
            Collection<ChatDriver> drivers,
            Application application,
            @Nullable Supplier<Application> restartInSpring) {
        this.accounts = Map.copyOf(accounts);
        this.drivers = new CopyOnWriteArrayList<>(drivers);
        this.bots = new CopyOnWriteArrayList<>(application.bots());
        this.bus = application.bus();
        this.restartInSpring = restartInSpring;
        this.failures = new HandlerFailures(bus);
    }

    /** Starts a fake Telegram and a bus, for a bot that you build and then {@link #run}. */
    public static TestKit start() {
        LifecycleBus bus = LifecycleBus.builder().clock(new AdjustableClock()).build();
        return new TestKit(
                Map.of(FIRST_ACCOUNT, FakeTelegram.start()), List.of(), new Application(List.of(), bus), null);
    }

    static long newId() {
        return IDS.incrementAndGet();
    }

    /** Starts a bot that was built without Spring on {@link #telegram()} and {@link #bus()}, and closes it with this kit. */
    public Bot run(Bot bot) {
        requireNoSpring();
        bots.add(bot);
        bot.start();
        return bot;
    }

    /** As {@link #run(Bot)}, for a bot that {@link #restart()} can build again. Give each the same storage, such as one directory. */
    public Bot run(Supplier<Bot> builder) {
        requireNoSpring();
        builders.add(builder);
        return run(builder.get());
    }

    /**
     * Stops the application as a deploy does, and starts it anew on the same storage and fakes. Conversations and recorded hooks go
     * on. In Spring the context is replaced and the test's fields are injected again, so call it on the test's thread.
     */
    public void restart() {
        if (restartInSpring == null) {
            if (bots.isEmpty() || builders.size() != bots.size()) {
                throw new IllegalStateException("The kit cannot build the bot again: start it with run(() -> bot)");
            }
            bots.forEach(Bot::close);
            bots.clear();
            bus.close();
            useBus(LifecycleBus.builder().clock(bus.clock()).build());
            builders.forEach(builder -> run(builder.get()));
        } else {
            Application next = restartInSpring.get();
            bots.clear();
            bots.addAll(next.bots());
            useBus(next.bus());
        }
    }

    private synchronized void useBus(LifecycleBus next) {
        bus = next;
        failures.observe(next);
        if (hooks != null) {
            hooks.moveTo(next);
        }
    }

    private void requireNoSpring() {
        if (restartInSpring != null) {
            throw new IllegalStateException("In a Spring test the application runs the bot");
        }
    }

    /** Lets conversations run on the driver's platform too, without Spring, and closes the driver with this kit. */
    public <T extends ChatDriver> T use(T driver) {
        requireNoSpring();
        drivers.add(driver);
        return driver;
    }

    /** What plays the users of that platform, such as {@code slack}. */
    public ChatDriver driver(String platform) {
        return allDrivers()
                .filter(driver -> driver.platform().equals(platform))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("This test has no account on " + platform + ", only on "
                        + allDrivers().map(ChatDriver::platform).distinct().toList()));
    }

    /** The fakes of Telegram come last, and the first account's first among them. */
    private Stream<ChatDriver> allDrivers() {
        return Stream.concat(
                drivers.stream(),
                accounts.entrySet().stream()
                        .sorted(Map.Entry.comparingByKey())
                        .map(account -> account.getValue().driver()));
    }

    /** The private chat of a user whom the bot has never seen: on Telegram, or in a test without it on the first other platform. */
    public Conversation newUser() {
        return user(newId());
    }

    /** As {@link #newUser()}, on that platform. */
    public Conversation newUser(String platform) {
        return user(driver(platform), newId());
    }

    /** The private chat of the user with that id, such as a configured admin. */
    public Conversation user(long id) {
        return user(
                accounts.isEmpty() && !drivers.isEmpty()
                        ? drivers.get(0)
                        : telegram().driver(),
                id);
    }

    private Conversation user(ChatDriver driver, long id) {
        return new Conversation(this, driver, new ChatUser(id, "User " + id, null, id));
    }

    /** The id of a supergroup that the bot has never seen, for {@link Conversation#in}. */
    public long newGroup() {
        return -1_000_000_000_000L - newId();
    }

    /** The first account's server, for faults and raw updates. */
    public FakeTelegram telegram() {
        return telegram(FIRST_ACCOUNT);
    }

    /** The server of the account {@code lifecycle.telegram.bots.NAME}. */
    public FakeTelegram telegram(String account) {
        FakeTelegram telegram = accounts.get(account);
        if (telegram == null) {
            throw new IllegalArgumentException(
                    accounts.isEmpty() ? "This test has telegram = false" : "No account is named '" + account + "'");
        }
        return telegram;
    }

    /** The bus that {@link #hooks()} records. A restart replaces it. */
    public LifecycleBus bus() {
        return bus;
    }

    /** The hooks since the first call of this method. Until then the bus has no handler of the kit's. */
    public synchronized RecordedHooks hooks() {
        if (hooks == null) {
            hooks = new RecordedHooks(bus, patience, this::conversations);
        }
        return hooks;
    }

    /** Sets how long this test's expectations wait; 20 seconds by default. */
    public void timeout(Duration timeout) {
        patience.timeout = timeout;
    }

    /**
     * Moves the bus's clock ahead, which starts the retries, schedules and expiries that become due. It does not wait for
     * them. In Spring the clock stays ahead for the later tests of the context.
     *
     * <p>First it gives work that is under way up to a second to end. A test can see a message before the bot has heard that it was
     * sent, and a time that counts from then would miss the move.
     *
     * @throws IllegalStateException if the application has a clock of its own that is not an {@link AdjustableClock}
     */
    public void advance(Duration time) {
        if (!(bus.clock() instanceof AdjustableClock clock)) {
            throw new IllegalStateException("The kit cannot move the application's own clock, a "
                    + bus.clock().getClass().getName() + ". Give the bus an AdjustableClock in tests.");
        }
        Patience.holdsWithin(Duration.ofSeconds(1), this::isIdle);
        clock.advance(time);
    }

    /**
     * Waits for a handler on the bus to fail with that type, and takes that one failure as expected. A failure that
     * {@code publish} or {@code emitOrThrow} throws to its caller is not one of these.
     */
    public HandlerFailure expectFailure(Class<? extends Throwable> type) {
        return patience.until("a handler to fail with " + type.getName(), () -> failures.take(type), failures::story);
    }

    /** Lets any number of handlers on the bus fail in this test. */
    public void allowFailures() {
        failures.allowAll();
    }

    /** Waits until the bot has finished every update and sent every message, and the bus has no event left that is due. */
    public void awaitIdle() {
        // A test that has a conversation has a bot, which it may have started without the kit.
        if (bots.isEmpty() && restartInSpring == null && !conversations().isEmpty()) {
            throw new IllegalStateException("The kit cannot tell when the bot is idle: start it with run(bot)");
        }
        patience.until(
                "every update to be finished", () -> Optional.of(this).filter(TestKit::isIdle), this::conversations);
    }

    /** In the order in which an update passes them, so that none is missed on its way. */
    private boolean isIdle() {
        return allDrivers().allMatch(ChatDriver::isIdle)
                && (bots.isEmpty() || botsAreIdle())
                && RecordedHooks.isIdle(bus);
    }

    /** Not to be called without a bot, whose classes may then be missing. */
    private boolean botsAreIdle() {
        // The inboxes come twice, as a question that has gone starts its scene's lifetime through one.
        return bots.stream().allMatch(TestKit::hasFinishedAll)
                && bots.stream().allMatch(TestKit::hasSentAll)
                && bots.stream().allMatch(TestKit::hasFinishedAll);
    }

    /** A call on an inbox is answered after it has taken what is due, such as a scene's expiry, or else the next call is. */
    private static boolean hasFinishedAll(Bot bot) {
        for (int turn = 0; turn < 2 && bot.isRunning(); turn++) {
            bot.accounts()
                    .forEach(account -> bot.failedUpdates(account.name(), 1)
                            .exceptionally(noInbox -> null)
                            .join());
        }
        return bot.accounts().stream().allMatch(account -> account.inbox().stored() == 0);
    }

    private static boolean hasSentAll(Bot bot) {
        return !bot.isRunning()
                || bot.accounts().stream()
                        .allMatch(account -> bot.waitingMessages(account.name())
                                .handle((waiting, unreachable) -> unreachable == null && waiting == 0)
                                .join());
    }

    String conversations() {
        return allDrivers().map(driver -> driver.chats().print()).collect(Collectors.joining());
    }

    /**
     * Stops recording, and closes what it has started.
     *
     * @throws AssertionError if a handler on the bus has failed, and the test did not expect it
     */
    @Override
    public synchronized void close() {
        if (hooks != null) {
            hooks.close();
        }
        if (restartInSpring == null) {
            // A method reference would need the class even with no bot.
            for (Bot bot : bots) {
                bot.close();
            }
            bus.close();
            allDrivers().forEach(ChatDriver::close);
        } else if (!Patience.holdsWithin(SETTLING, this::isIdle)) {
            Patience.holdsWithin(SETTLING, this::hurryMessages);
        }
        failures.finish();
    }

    /** Messages that pacing still holds would keep the next test of the context from ever being idle. */
    private boolean hurryMessages() {
        if (bots.isEmpty() || !(bus.clock() instanceof AdjustableClock clock)) {
            return true;
        }
        for (Bot bot : bots) {
            if (!hasSentAll(bot)) {
                clock.advance(PACING_STEP);
                return false;
            }
        }
        return true;
    }
}
