/** Serves the chat page on the web server of the application. */
@NullMarked
package dev.lifecycle.spring.webchat;

import org.jspecify.annotations.NullMarked;
