package dev.lifecycle.sample.reminders;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.handler.UserError;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.spring.BotPlugin;
import dev.lifecycle.spring.BotScene;
import dev.lifecycle.spring.OnButton;
import dev.lifecycle.spring.OnCommand;
import dev.lifecycle.spring.OnStep;
import dev.lifecycle.spring.Require;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** What users say about reminders: in one line, or step by step. */
@Component
@BotPlugin(value = "reminder-commands", dependsOn = "reminders")
@BotScene(value = "new-reminder", state = ReminderCommands.Subject.class, expireAfter = "1h")
class ReminderCommands {

    private static final int LONGEST_TEXT = 200;
    private static final Duration FURTHEST = Duration.ofDays(365);
    private static final List<Duration> CHOICES =
            List.of(Duration.ofSeconds(10), Duration.ofMinutes(10), Duration.ofHours(1), Duration.ofDays(1));

    record Subject(String text) {}

    private final Reminders reminders;

    ReminderCommands(Reminders reminders) {
        this.reminders = reminders;
    }

    @OnCommand(description = "Set a reminder, as in /remind 10m tea")
    String remind(UpdateContext context, Duration delay, String text) {
        if (delay.compareTo(Duration.ofSeconds(1)) < 0 || delay.compareTo(FURTHEST) > 0) {
            throw new UserError(context.translate("reminder.bad-delay"));
        }
        var reminder = new Reminder(
                UUID.nameUUIDFromBytes(context.key().getBytes(UTF_8)),
                Reminder.Owner.of(context),
                context.language(),
                checked(context, text),
                reminders.now().plus(delay));
        if (!reminders.add(reminder)) {
            throw new UserError(context.translate("reminder.too-many", Reminders.MOST_PER_OWNER));
        }
        return context.translate("reminder.set", spoken(context, delay), text);
    }

    @OnCommand(value = "new", description = "Set a reminder step by step")
    Move begin(UpdateContext context) {
        return Move.enter("new-reminder", "what").reply(context.translate("reminder.what"));
    }

    @OnStep
    Move what(UpdateContext context, String text) {
        List<Button> choices = CHOICES.stream()
                .map(delay -> Button.of(spoken(context, delay), "in", delay))
                .toList();
        return Move.next("when", new Subject(checked(context, text)))
                .reply(Reply.text(context.translate("reminder.when")).rows(choices, 4));
    }

    @OnStep(buttons = "in")
    Move when(UpdateContext context, Subject subject, Duration delay) {
        return Move.exit()
                .reply(Reply.text(remind(context, delay, subject.text())).replacing());
    }

    @OnCommand(description = "Show your reminders")
    Reply list(UpdateContext context) {
        List<Reminder> pending = reminders.pending(Reminder.Owner.of(context));
        var text = new StringBuilder(context.translate(pending.isEmpty() ? "list.empty" : "list.title"));
        List<Button> buttons = new ArrayList<>();
        for (Reminder reminder : pending) {
            int number = buttons.size() + 1;
            String left = spoken(context, Duration.between(reminders.now(), reminder.due()));
            text.append('\n').append(context.translate("list.line", number, reminder.text(), left));
            buttons.add(Button.of(context.translate("list.cancel", number), "drop", reminder.id()));
        }
        return Reply.text(text.toString()).rows(buttons, 3);
    }

    /** In a group anyone can press, so the reminder is looked for among the presser's own. */
    @OnButton
    Reply drop(UpdateContext context, UUID id) {
        if (!reminders.cancel(Reminder.Owner.of(context), id)) {
            throw new UserError(context.translate("list.gone"));
        }
        return list(context).replacing();
    }

    @OnCommand(description = "Count all reminders (admins only)")
    @Require(users = "${sample.admins:}")
    String stats(UpdateContext context) {
        return context.translate("stats", reminders.count());
    }

    private static String checked(UpdateContext context, String text) {
        if (text.codePointCount(0, text.length()) > LONGEST_TEXT) {
            throw new UserError(context.translate("reminder.too-long", LONGEST_TEXT));
        }
        return text;
    }

    /** The largest unit and the next, as in "1 h 30 min". */
    private static String spoken(UpdateContext context, Duration time) {
        Duration rounded = Duration.ofSeconds(Math.max(1, time.plusMillis(500).toSeconds()));
        long[] amounts = {rounded.toDays(), rounded.toHoursPart(), rounded.toMinutesPart(), rounded.toSecondsPart()};
        List<String> units = List.of("unit.days", "unit.hours", "unit.minutes", "unit.seconds");
        return IntStream.range(0, amounts.length)
                .dropWhile(unit -> amounts[unit] == 0)
                .limit(2)
                .filter(unit -> amounts[unit] != 0)
                .mapToObj(unit -> context.translate(units.get(unit), amounts[unit]))
                .collect(Collectors.joining(" "));
    }
}
