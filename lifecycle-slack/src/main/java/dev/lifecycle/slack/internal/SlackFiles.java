package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.gson.JsonObject;
import com.slack.api.methods.Methods;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** Uploads and downloads files. */
public final class SlackFiles {

    private static final MediaType BYTES = MediaType.get("application/octet-stream");

    private final WebApi api;

    public SlackFiles(WebApi api) {
        this.api = api;
    }

    /** Uploads a file and shares it in the chat, and gives its id. Nothing shows before the last of the three calls. */
    CompletableFuture<String> upload(Media.Source source, Chat chat, WaitPolicy policy) {
        if (source instanceof Media.Bytes bytes) {
            return upload(
                    bytes.fileName(), bytes.content().length, RequestBody.create(bytes.content(), BYTES), chat, policy);
        }
        File file = ((Media.Local) source).file().toFile();
        return file.isFile()
                ? upload(file.getName(), file.length(), RequestBody.create(file, BYTES), chat, policy)
                : failedFuture(new IllegalArgumentException("There is no file " + file));
    }

    private CompletableFuture<String> upload(
            String name, long length, RequestBody content, Chat chat, WaitPolicy policy) {
        Map<String, String> announced = Map.of("filename", name, "length", Long.toString(length));
        return Steps.then(api.call(Methods.FILES_GET_UPLOAD_URL_EXTERNAL, announced, policy), slot -> {
            String id = SlackJson.text(slot, "file_id");
            Map<String, String> sharing = SlackSender.placed(Map.of(), "channel_id", chat);
            sharing.put("files", SlackJson.GSON.toJson(List.of(Map.of("id", id))));
            return Steps.then(
                    api.post("A file's upload", SlackJson.text(slot, "upload_url"), content, true, policy),
                    uploaded ->
                            Steps.map(api.call(Methods.FILES_COMPLETE_UPLOAD_EXTERNAL, sharing, policy), shared -> id));
        });
    }

    CompletableFuture<JsonObject> describe(String fileId, WaitPolicy policy) {
        return Steps.map(
                api.call(Methods.FILES_INFO, Map.of("file", fileId), policy), info -> SlackJson.object(info, "file"));
    }

    /** Opens a file. An external one has any URL that its owner chose, and that must not get the token. */
    public InputStream open(String fileId) throws IOException {
        JsonObject file = WebApi.resultOf(describe(fileId, WaitPolicy.BRIEFLY));
        Request request = new Request.Builder()
                .url(api.settings.trusted(
                        SlackJson.text(file, "url_private_download", "url_private"), "A file's download"))
                .header("Authorization", "Bearer " + api.settings.token)
                .build();
        Response response = api.http.newCall(request).execute();
        if (response.code() != 200) {
            response.close();
            throw new IOException("Slack answered the download of file " + fileId + " with HTTP " + response.code());
        }
        return requireNonNull(response.body()).byteStream();
    }
}
