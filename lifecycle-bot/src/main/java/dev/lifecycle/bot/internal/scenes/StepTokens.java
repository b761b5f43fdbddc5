package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.internal.routing.Visit;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.PayloadType;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Ties the buttons that one update shows to a visit. Used under its {@link SceneSession}'s lock. */
final class StepTokens {

    private final IncomingUpdate update;
    private final String member;

    /** The buttons that were sent with this update's own token, before it was known where the session goes. */
    private final Set<String> shownBeforeMove = new HashSet<>(0);

    private boolean showedButtons;

    /** The member's id tells apart the sessions that one update begins for several new members; else it is empty. */
    StepTokens(IncomingUpdate update, String member) {
        this.update = update;
        this.member = member;
    }

    Set<String> shownBeforeMove() {
        return shownBeforeMove;
    }

    Visit newVisit(boolean inOneChat) {
        return new Visit(List.of(ownToken()), false, inOneChat ? update.messageStamp() : null);
    }

    /** The button with the token of the visit that the session has moved to, or else with this update's own. */
    Button tie(Button.Action button, boolean moved, @Nullable Visit reached) {
        ButtonPayload payload = button.payload();
        showedButtons = true;
        if (!moved) {
            shownBeforeMove.add(payload.name());
        }
        int token = reached == null ? ownToken() : reached.id();
        return new Button.Action(
                button.label(), new ButtonPayload(payload.name(), payload.arguments(), token, payload.state()));
    }

    /** The visit as it is to be stored, knowing the buttons that this update has shown. */
    Visit complete(Visit visit) {
        if (visit.id() == ownToken()) {
            return new Visit(visit.tokens(), showedButtons && isPressWithoutToken(), visit.since());
        }
        return shownBeforeMove.isEmpty() ? visit : visit.with(ownToken());
    }

    private boolean isPressWithoutToken() {
        String data = update.buttonData();
        ButtonPayload payload = data == null ? null : PayloadType.BASE64.decode(data);
        return data != null && (payload == null || payload.stepToken() == 0);
    }

    /** It comes from the update's id, so the buttons that were sent before a crash still work after the update has run again. */
    private int ownToken() {
        var checksum = new CRC32();
        checksum.update((update.id() + member).getBytes(StandardCharsets.UTF_8));
        return (int) (1 + checksum.getValue() % ButtonPayload.MAX_STEP_TOKEN);
    }
}
