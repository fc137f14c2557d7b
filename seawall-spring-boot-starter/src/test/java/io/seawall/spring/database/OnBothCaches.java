package io.seawall.spring.database;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A test whose results must be the same on Seawall and on Spring's own Redis cache. */
@ParameterizedTest(autoCloseArguments = false)
@MethodSource("both")
@Retention(RetentionPolicy.RUNTIME)
@interface OnBothCaches {}
