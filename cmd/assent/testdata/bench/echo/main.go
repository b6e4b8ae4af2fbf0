// The yardstick for answering a call: an empty Echo handler on a Unix socket.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"
)

func main() {
	listener, err := net.Listen("unix", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	e := echo.New()
	e.POST("/v1/check", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	fmt.Println("listening")
	log.Fatal(http.Serve(listener, e))
}
