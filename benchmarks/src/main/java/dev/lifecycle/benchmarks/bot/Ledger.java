package dev.lifecycle.benchmarks.bot;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Holds each reply against the questions that its chat still has open. For one thread. */
final class Ledger {

    /**
     * The counts so far.
     *
     * @param open asked and not answered; once the bot is idle, these are lost
     * @param unexpected replies that fit no open question: repeated, or with a wrong text or chat
     * @param reordered replies that overtook an earlier one of their chat
     */
    record Tally(long answered, long open, long unexpected, long reordered) {
        boolean isClean() {
            return open == 0 && unexpected == 0 && reordered == 0;
        }

        @Override
        public String toString() {
            return "%d answered, %d lost, %d repeated or wrong, %d reordered"
                    .formatted(answered, open, unexpected, reordered);
        }
    }

    private static final int MOST_REPORTED = 10;

    private final Map<Long, Queue<Question>> openByChat = new HashMap<>();
    private long open;
    private long answered;
    private long unexpected;
    private long reordered;

    void asked(Question question) {
        openByChat.computeIfAbsent(question.chat(), chat -> new ArrayDeque<>(4)).add(question);
        open++;
    }

    /** Gives the question that this reply answers, or null if there is none. */
    @Nullable
    Question answered(long chat, String text) {
        Queue<Question> questions = openByChat.get(chat);
        if (questions != null) {
            boolean oldest = true;
            for (Iterator<Question> each = questions.iterator(); each.hasNext(); oldest = false) {
                Question question = each.next();
                if (question.answer().equals(text)) {
                    each.remove();
                    if (questions.isEmpty()) {
                        openByChat.remove(chat);
                    }
                    open--;
                    answered++;
                    if (!oldest && ++reordered <= MOST_REPORTED) {
                        System.err.printf(
                                "In chat %d, '%s' came before '%s'%n",
                                chat, text, questions.element().answer());
                    }
                    return question;
                }
            }
        }
        unexpected++;
        return null;
    }

    long open() {
        return open;
    }

    Tally tally() {
        return new Tally(answered, open, unexpected, reordered);
    }
}
