package dev.lifecycle.telegram.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WebhookMonitorTests implements Intake {

    private static final String URL = "http://127.0.0.1/hook";

    private boolean reached;
    private final WebhookMonitor monitor = new WebhookMonitor("telegram", URL, () -> reached);
    private final List<String> reports = new ArrayList<>();
    private Duration now = Duration.ZERO;

    /** Ten seconds after the last check, Telegram says this. */
    private void check(String url, int pending, long errorDate, int status) {
        now = now.plusSeconds(10);
        monitor.assess(
                TelegramJson.parameters()
                        .put("url", url)
                        .put("pending_update_count", pending)
                        .put("last_error_date", errorDate)
                        .put("last_error_message", "Wrong response from the webhook: " + status + " Reason"),
                now.toNanos(),
                this);
    }

    private void checkErrorsOf(int status, long... dates) {
        LongStream.of(dates).forEach(date -> check(URL, 5, date, status));
    }

    @Test
    void errorsThatKeepComingAreReportedUntilNothingWaits() {
        checkErrorsOf(404, 0, 6, 14);
        assertThat(reports).isEmpty();

        checkErrorsOf(404, 30, 30, 30);
        assertThat(reports).singleElement().asString().contains("404");

        check(URL, 0, 30, 404);
        assertThat(reports).hasSize(2).endsWith("online");
    }

    @Test
    void anOldErrorAndErrorsFarApartAreNoAlarm() {
        for (long date : List.of(1L, 1000L, 2000L)) {
            IntStream.range(0, 20).forEach(i -> checkErrorsOf(502, date));
        }
        assertThat(reports).isEmpty();
    }

    @Test
    void the503sOfADeployAreNoAlarm() {
        checkErrorsOf(503, LongStream.range(0, 12).toArray());
        check(URL, 0, 11, 503);
        checkErrorsOf(503, LongStream.range(12, 23).toArray());
        checkErrorsOf(502, 23);

        assertThat(reports).isEmpty();
    }

    @Test
    void aProxyThatNeverStopsAnswering503IsReportedUntilARequestArrives() {
        // Telegram waits up to two minutes between its attempts.
        for (long date : List.of(0L, 1L, 2L)) {
            IntStream.range(0, 12).forEach(i -> checkErrorsOf(503, date));
        }
        assertThat(reports).singleElement().asString().contains("503");

        reached = true;
        checkErrorsOf(503, 2);
        assertThat(reports).hasSize(2).endsWith("online");
    }

    @Test
    void errorsAreNoAlarmWhileOtherRequestsArriveHere() {
        reached = true;
        checkErrorsOf(502, LongStream.range(0, 30).toArray());
        assertThat(reports).isEmpty();
    }

    @Test
    void itCatchesUpAfterTheStartAndAfterAFailureUntilNothingWaits() {
        checkErrorsOf(503, 1);
        assertThat(monitor.isCatchingUp()).isTrue();
        check(URL, 0, 1, 503);
        checkErrorsOf(503, 1);
        assertThat(monitor.isCatchingUp()).isFalse();

        checkErrorsOf(404, LongStream.range(2, 30).toArray());
        assertThat(monitor.isCatchingUp()).isTrue();
        check(URL, 0, 29, 404);
        assertThat(monitor.isCatchingUp()).isFalse();
    }

    @Test
    void itCatchesUpFromTheFirstErrorThatLeavesAnUpdateWaiting() {
        check(URL, 0, 1, 502);
        checkErrorsOf(502, 2);

        assertThat(monitor.isCatchingUp()).isTrue();
        assertThat(reports).isEmpty();
    }

    @Test
    void aBusyBotDoesNotCatchUpForEver() {
        reached = true;
        checkErrorsOf(503, LongStream.range(0, 16).toArray());
        assertThat(monitor.isCatchingUp()).isTrue();

        checkErrorsOf(503, 16);
        assertThat(monitor.isCatchingUp()).isFalse();
    }

    @Test
    void aDeletedWebhookIsReported() {
        IntStream.range(0, 3).forEach(i -> check("", 0, 0, 0));
        assertThat(reports).singleElement().asString().contains("deleted");
    }

    @Override
    public void online() {
        reports.add("online");
    }

    @Override
    public void offline(Throwable cause) {
        reports.add(cause.getMessage());
    }

    @Override
    public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
        throw new UnsupportedOperationException();
    }

    @Override
    public CompletableFuture<Void> whenOpen() {
        throw new UnsupportedOperationException();
    }
}
