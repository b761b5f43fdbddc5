package dev.lifecycle.telegram.internal.client;

/** What a request carries. It can be sent any number of times. */
sealed interface RequestBody permits RequestBody.Parameters, Multipart, Download {

    /** Parameters with no upload. */
    final class Parameters implements RequestBody {
        final byte[] bytes;

        Parameters(byte[] bytes) {
            this.bytes = bytes;
        }
    }
}
