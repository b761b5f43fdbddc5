package dev.lifecycle.bot.adapter;

import dev.lifecycle.bot.message.Media;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a chat already shows of a message. The bot stores it with a message that must wait, so that the adapter can go on from there.
 *
 * @param previewId the part that shows its {@link Preview}, and whose place its first part takes; null if there is none
 * @param steps how many of the adapter's calls for it are done
 * @param partIds the {@code SentMessage.partIds()} that those calls gave
 * @param files the platform's copies of the files that they sent, each with a {@link Media.Remote} source
 */
public record SendProgress(@Nullable String previewId, int steps, List<String> partIds, List<Media> files) {

    /** Nothing of the message is shown. */
    public static final SendProgress NONE = new SendProgress(null, 0, List.of(), List.of());

    /** Only its preview is shown, by the part with that id. */
    public static SendProgress previewedBy(String partId) {
        return new SendProgress(partId, 0, List.of(), List.of());
    }

    /** The progress after one more call, which gave those parts and files. */
    public SendProgress plus(List<String> moreIds, List<Media> moreFiles) {
        return new SendProgress(
                previewId,
                steps + 1,
                Stream.concat(partIds.stream(), moreIds.stream()).toList(),
                Stream.concat(files.stream(), moreFiles.stream()).toList());
    }
}
