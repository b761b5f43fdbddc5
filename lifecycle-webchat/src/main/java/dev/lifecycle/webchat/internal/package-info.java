/** The protocol of the chat page. Not for use by applications. */
@NullMarked
package dev.lifecycle.webchat.internal;

import org.jspecify.annotations.NullMarked;
