package wire

import (
	"bytes"
	"encoding/binary"
	"net"
	"time"

	"github.com/dolthub/vitess/go/mysql"
)

// The collations that the server names in its greeting and in columns.
const (
	TextCollation   = 255 // utf8mb4_0900_ai_ci, which stands for the character set
	BinaryCollation = 63
)

const (
	loginTimeout   = 10 * time.Second
	maxLoginPacket = 64 << 10
	authMethod     = string(mysql.MysqlNativePassword)

	serverCapabilities = mysql.CapabilityClientLongPassword | mysql.CapabilityClientFoundRows |
		mysql.CapabilityClientLongFlag | mysql.CapabilityClientConnectWithDB | mysql.CapabilityClientLocalFiles |
		mysql.CapabilityClientProtocol41 | mysql.CapabilityClientTransactions | mysql.CapabilityClientSecureConnection |
		mysql.CapabilityClientMultiStatements | mysql.CapabilityClientMultiResults | mysql.CapabilityClientPluginAuth |
		mysql.CapabilityClientConnAttr | mysql.CapabilityClientPluginAuthLenencClientData | mysql.CapabilityClientDeprecateEOF
)

// logIn greets the client and opens its session.
func (c *Conn) logIn() error {
	if err := c.socket.SetDeadline(time.Now().Add(loginTimeout)); err != nil {
		return err
	}
	salt, err := mysql.NewSalt()
	if err != nil {
		return err
	}
	c.writeGreeting(salt)
	answer, err := c.exchange()
	if err != nil {
		return err
	}
	login, method, err := readLogin(&payload{rest: answer})
	if err != nil {
		return err
	}
	if method != "" && method != authMethod {
		c.begin()
		c.out = append(append(c.out, mysql.AuthSwitchRequestPacket), authMethod+"\x00"...)
		c.out = append(append(c.out, salt...), 0)
		c.end()
		if login.Scramble, err = c.exchange(); err != nil {
			return err
		}
	}
	if err := c.socket.SetDeadline(time.Time{}); err != nil {
		return err
	}
	login.Salt = salt
	login.Host, _, _ = net.SplitHostPort(c.socket.RemoteAddr().String())
	c.capabilities = login.Capabilities
	if c.session, err = c.server.Handler.Connect(c, login); err != nil {
		return err
	}
	c.writeOK(mysql.OKPacket, &Result{}, 0)
	return nil
}

// exchange sends what was written and returns the client's answer.
func (c *Conn) exchange() ([]byte, error) {
	if err := c.flush(); err != nil {
		return nil, err
	}
	answer, err := c.read(maxLoginPacket)
	return bytes.Clone(answer), err
}

func (c *Conn) writeGreeting(salt []byte) {
	const protocolVersion = 10
	c.begin()
	b := append(append(c.out, protocolVersion), c.server.Version+"\x00"...)
	b = binary.LittleEndian.AppendUint32(b, c.ID)
	b = append(append(b, salt[:8]...), 0)
	b = binary.LittleEndian.AppendUint16(b, serverCapabilities&0xffff)
	b = binary.LittleEndian.AppendUint16(append(b, TextCollation), mysql.ServerStatusAutocommit)
	b = binary.LittleEndian.AppendUint16(b, serverCapabilities>>16)
	b = append(append(b, byte(len(salt)+1)), make([]byte, 10)...)
	c.out = append(append(b, salt[8:]...), "\x00"+authMethod+"\x00"...)
	c.end()
}

func readLogin(p *payload) (login Login, method string, err error) {
	asked := p.uint32()
	if asked&mysql.CapabilityClientProtocol41 == 0 || asked&mysql.CapabilityClientSSL != 0 {
		return login, "", mysql.NewSQLError(1043, "08S01", "Bad handshake: hsql speaks protocol 4.1, without TLS")
	}
	login.Capabilities = asked & serverCapabilities
	p.uint32() // the client's largest packet
	login.Collation = p.byte()
	p.bytes(23) // reserved
	login.User = p.terminated()
	login.Scramble = p.counted()
	if asked&mysql.CapabilityClientConnectWithDB != 0 {
		login.Database = p.terminated()
	}
	if asked&mysql.CapabilityClientPluginAuth != 0 {
		method = p.terminated()
	}
	return login, method, p.err()
}
