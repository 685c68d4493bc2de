"""The whole product on one page: a front end, the function that it calls, and two transports."""
