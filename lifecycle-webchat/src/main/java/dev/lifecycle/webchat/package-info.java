/** A chat page as a platform for a bot. */
@NullMarked
package dev.lifecycle.webchat;

import org.jspecify.annotations.NullMarked;
